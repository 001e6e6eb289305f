bin_PROGRAMS += ges-lower
ges_lower_SOURCES = tools/ges-lower/main.c
