/* The operations of the VM, offered to the compiler for constant folding. */
#ifndef GES_VALUE_FOLD_H
#define GES_VALUE_FOLD_H

#include <ges/program.h>
#include <ges/value.h>

/* Runs one instruction on the values of its source registers, in operand order,
 * or on its staged values. Register numbers are not looked at. The result is
 * yours to release. It is an error value if the instruction draws random
 * numbers, has an effect, needs the program's pools or would meet a limit. */
GesValue ges_fold(const GesAllocator *allocator, const GesInstruction *instruction,
                  const GesValue *operands, size_t count);

#endif
