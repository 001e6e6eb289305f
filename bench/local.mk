# The benchmarks. They need lua5.4, liblua5.4-dev, luajit, jq, GNU time and python3.

BENCH_PREFIX = $(abs_builddir)/bench/installed

EXTRA_PROGRAMS += bench/embedding bench/frames bench/sweep
bench_embedding_SOURCES = bench/embedding.c bench/harness.c bench/harness.h
bench_embedding_LDADD = $(LDADD) -llua5.4
bench_frames_SOURCES = bench/frames.c bench/harness.c bench/harness.h
bench_sweep_SOURCES = bench/sweep.c bench/harness.c bench/harness.h

EXTRA_DIST += bench/compare bench/native-cost bench/run bench/tools
EXTRA_DIST += bench/unseen bench/varied bench/workloads

# Generated C needs the installed headers, so the product is installed inside the build directory.
.PHONY: bench
bench: bench/embedding$(EXEEXT) bench/frames$(EXEEXT) bench/sweep$(EXEEXT)
	rm -rf '$(BENCH_PREFIX)'
	$(MAKE) -s install DESTDIR='$(BENCH_PREFIX)' >/dev/null
	PKG_CONFIG_SYSROOT_DIR='$(BENCH_PREFIX)' $(srcdir)/bench/run '$(BENCH_PREFIX)$(prefix)'
