/* Numbers to and from their decimal spelling: exact, and the same in every locale. */
#ifndef GES_VALUE_DECIMAL_H
#define GES_VALUE_DECIMAL_H

#include <ges/value.h>

/* Room for any spelling that the functions below write, with its terminator. */
enum { GES_NUMBER_SIZE = 64 };

/* The Integer, Float or Percentage that one whole numeric token spells, with
 * its unit. Nothing if it is not such a token. Source literals are a subset. */
GesValue ges_read_number(const char *bytes, size_t size);

/* The same as `as :Number` reads it: padding and digit groups are allowed, and
 * a percentage gives its ratio. */
GesValue ges_read_numeric_text(const char *bytes, size_t size);

/* The fewest digits that give back a finite, positive `number`, which is then
 * 0.DIGITS times ten to the power `*point`. Returns how many there are. */
size_t ges_shortest_digits(double number, char digits[18], int *point);

/* Each writes a terminated spelling and returns its size. A double is written
 * as "0.1", "1e20", "5e-324" or "-Infinity", and a number with its suffix. */
size_t ges_write_integer(int64_t number, char text[GES_NUMBER_SIZE]);
size_t ges_write_double(double number, char text[GES_NUMBER_SIZE]);
size_t ges_write_number(GesValue number, char text[GES_NUMBER_SIZE]);

#endif
