bin_PROGRAMS += ges-lower
ges_lower_SOURCES = tools/ges-lower/main.c

dist_man_MANS += man/ges-lower.1
