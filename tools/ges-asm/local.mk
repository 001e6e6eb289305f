bin_PROGRAMS += ges-asm
ges_asm_SOURCES = tools/ges-asm/main.c
