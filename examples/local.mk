check_PROGRAMS += examples/cards/cards examples/embedding/hello
TESTS += tests/examples.bats

examples_cards_cards_SOURCES = examples/cards/main.c examples/cards/table.c examples/cards/table.h

EXTRA_DIST += \
	examples/README.md \
	examples/assets/Makefile \
	examples/assets/host.json \
	examples/assets/rules/armor.ges \
	examples/assets/rules/combat.ges \
	examples/assets/rules/loot.ges \
	examples/balance/arena.ges \
	examples/balance/simulate \
	examples/cards/rules.ges \
	examples/testing/host.json \
	examples/testing/rules.bats \
	examples/testing/rules.ges
