/* The six families of internal value, each as the instructions that work on one in r0. */
#ifndef GES_TESTS_FAMILIES_H
#define GES_TESTS_FAMILIES_H

#include "program/draft.h"

typedef struct Family {
    GesInstruction make;
    GesInstruction use; /* adds r1, or consumes the iterator into r2 */
    GesInstruction end; /* finishes into r2, or closes */
} Family;

enum { ITERATORS, FAMILY_COUNT = 6 };

#define BUILDER(kind, finish)                                                           \
    {                                                                                   \
        OP(kind##_BUILDER_CREATE, 0, 0, 0), FLAGGED(kind##_BUILDER_ADD, 0, 0, 0, 1, 1), \
            OP(kind##_BUILDER_##finish, 2, 0, 0)                                        \
    }

static const Family families[FAMILY_COUNT] = {{FLAGGED(CREATE_RANGE_ITERATOR_SHORT, 0, 0, 1, 3, 1),
                                               OP(COUNT, 2, 0, 0), OP(ITERATOR_CLOSE, 0, 0, 0)},
                                              BUILDER(LIST, FINISH),
                                              BUILDER(MAP, FINISH),
                                              BUILDER(DISTINCT, FINISH),
                                              BUILDER(GROUP, FINISH),
                                              BUILDER(ORDER, FINISH_ASCENDING)};

#endif
