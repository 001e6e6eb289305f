# Builds a game's rules into one small bundle. `make native` compiles them to machine code too.

GES_HOST = host.json
GES_LINKFLAGS = --strict --strip -z
GES_MK ?= $(shell pkg-config --variable=makefile ges)
ifeq ($(GES_MK),)
$(error pkg-config cannot find ges: add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH, or set GES_MK to the path of ges.mk)
endif
include $(GES_MK)

.PHONY: all native clean
all: out/game.gesb
native: out/game.so
clean:
	rm -rf out

$(call ges-program,out/combat.gesb,rules/combat.ges rules/armor.ges)
$(call ges-program,out/loot.gesb,rules/loot.ges)
$(call ges-bundle,out/game.gesb,out/combat.gesb out/loot.gesb)
$(call ges-c,out/game.c,out/game.gesb)
$(call ges-native,out/game.so,out/game.c)
