bin_PROGRAMS += ges-link

ges_link_SOURCES = tools/ges-link/main.c
