# Rules for building GES assets with GNU make 4.2 or later. Set the variables, then:
#
#   include $(shell pkg-config --variable=makefile ges)
#
#   $(call ges-program,out/combat.gesb,combat.ges shared.ges)
#   $(call ges-bundle,out/game.gesb,out/combat.gesb out/loot.gesb)
#   $(call ges-c,out/game.c,out/game.gesb)
#   $(call ges-native,out/game.so,out/game.c)
#
# Each call defines one target. It is remade when an input or the manifest is newer, or when its
# command differs from the one kept in TARGET.command: so a changed flag or a removed source
# counts as a change too.

# The host manifest, if there is one.
GES_HOST ?=
GES_ASM ?= ges-asm
GES_ASMFLAGS ?=
GES_LINK ?= ges-link
GES_LINKFLAGS ?=
GES_NATIVEFLAGS ?= -O2
PKG_CONFIG ?= pkg-config

ges-host = $(if $(GES_HOST),--host $(GES_HOST))
ges-same = $(and $(findstring $1,$2),$(findstring $2,$1))

.PHONY: ges-changed

# The target, its prerequisites and its command.
define ges-rule
$1: private ges-command := $$(ges-latest)
$1: $2 $(if $(call ges-same,$(ges-latest),$(file <$1.command)),,ges-changed)
	@mkdir -p $$(@D) && rm -f $$@.command
	$$(ges-command)
	@printf '%s' '$$(subst ','\'',$$(ges-command))' >$$@.command
endef
ges-target = $(eval ges-latest := $$(strip $$3))$(eval $(call ges-rule,$1,$2))

ges-program = $(call ges-target,$1,$2 $(GES_HOST),$(GES_ASM) $(ges-host) $(GES_ASMFLAGS) -o $1 $2)
ges-bundle = $(call ges-target,$1,$2 $(GES_HOST),$(GES_LINK) $(ges-host) $(GES_LINKFLAGS) -o $1 $2)
ges-c = $(call ges-target,$1,$2 $(GES_HOST),$(GES_LINK) $(ges-host) --emit-c -o $1 $2)
ges-native = $(call ges-target,$1,$2,$(CC) $(GES_NATIVEFLAGS) -shared -fPIC -o $1 $2 \
	`$(PKG_CONFIG) --cflags --libs ges`)
