/* Signatures as text: "Hit(target,amount)" for one signature, "Hit" for any of that name. */
#ifndef GES_LINK_SIGNATURE_H
#define GES_LINK_SIGNATURE_H

#include "program/model.h"
#include "support/buffer.h"

/* The name of the handler that receives what no other does. */
#define GES_FALLBACK "undeliverable"

bool ges_is_initialization(const GesProgramData *data, const GesBinding *binding);
/* An extension or an external constructor. */
bool ges_is_import(const GesBinding *binding);

/* Appends the signature that a binding names. A message-name handler has no labels. */
void ges_spell_binding(GesBuffer *text, const GesProgramData *data, const GesBinding *binding);
/* The same for the shape of a Handler or Message literal: its name, then its labels. */
void ges_spell_shape(GesBuffer *text, const GesProgramData *data, GesIndexList shape);

/* The size of the name with which a signature starts. */
size_t ges_signature_name_size(const char *signature);

/* How far apart two signatures are, if one could be a slip for the other, or SIZE_MAX.
 * Zero means that they match. Any two of one name are nearer than any two of different names. */
size_t ges_signature_distance(const char *typed, const char *known);

/* How two near signatures differ, such as "the labels are in another order". */
const char *ges_signature_difference(const char *typed, const char *known);

#endif
