MVN ?= mvn
MAVEN = $(MVN) --batch-mode --no-transfer-progress
PACKAGE = $(MAVEN) --quiet -Dmaven.test.skip package --also-make --projects
VERSION := $(shell sed -n 's/^version: //p' charts/penstock/Chart.yaml)
JAVA = $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)java
ARCH := $(if $(filter aarch64 arm64,$(shell uname -m)),arm64,amd64)
REGISTRY ?= penstock.local
WITH_MARIADB = worker-image/testing/with-mariadb
PLUGINS = worker-image/hbase/target/app
classpath = $(1)/target/classes:$$(cat $(1)/target/classpath)

.PHONY: demo test test-all build images chart publish released e2e faults bench bench-operator format generate clean

demo:
	$(PACKAGE) examples/playground
	@$(JAVA) -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
	  -cp "$(call classpath,examples/playground)" io.penstock.playground.Demo examples/quickstart

# Classes that another target compiled have not been through Error Prone.
test:
	rm -rf $(patsubst %/pom.xml,%/target/*classes,$(wildcard */pom.xml */*/pom.xml))
	@if command -v promtool >/dev/null; then promtool test rules charts/penstock/tests/alerts.yaml; \
	  else echo "Left out: the tests of the alert rules. Install promtool to run them."; fi
	$(WITH_MARIADB) $(MAVEN) -Pchecks spotless:check test

# The tests tagged "alone" would disturb others that share their server.
test-all:
	$(WITH_MARIADB) $(MAVEN) test --also-make --projects worker-image/hbase -Dgroups='wider & !alone' -DexcludedGroups=$(WITHOUT)
	$(MAVEN) test --also-make --projects worker-image/cli -Dgroups=alone -DexcludedGroups=$(WITHOUT) -Dtest.forks=1

build:
	rm -rf $(PLUGINS) dist/lib dist/plugins dist/penstock*
	$(PACKAGE) worker-image/hbase
	mkdir -p dist/lib
	cp -R $(PLUGINS)/plugins dist/
	cp worker-image/cli/target/penstock-cli-$(VERSION).jar dist/lib/
	tr : '\n' <worker-image/cli/target/classpath | xargs -I JAR cp JAR dist/lib/
	cp worker-image/cli/src/main/sh/penstock worker-image/cli/src/main/jib/app/jvm.options LICENSE dist/
	mkdir dist/penstock-$(VERSION)
	cp -R dist/penstock dist/jvm.options dist/lib dist/plugins dist/LICENSE dist/penstock-$(VERSION)/
	tar -C dist -czf dist/penstock-$(VERSION).tar.gz penstock-$(VERSION)
	rm -r dist/penstock-$(VERSION)
	-$(JAVA) @dist/jvm.options -XX:ArchiveClassesAtExit=dist/penstock.jsa \
	  -cp "$$(pwd -P)/dist/lib/*" io.penstock.cli.ClassArchiveTraining

# The worker image is built a second time, with the class archive of its own JVM. Only Linux can run that JVM.
AS_TAR = jib:buildTar -Djib.from.platforms=linux/$(ARCH) $(if $(BASE_IMAGE),-Dimage.base=$(BASE_IMAGE))
WORKER = worker-image/cli -Djib.extraDirectories.paths=$(CURDIR)/worker-image/cli/src/main/jib,$(CURDIR)/dist/class-archive,$(CURDIR)/dist/plugins-layer
images:
	rm -rf $(PLUGINS) dist/class-archive dist/plugins-layer
	mkdir -p dist/class-archive dist/plugins-layer
	$(PACKAGE) operator,worker-image/hbase $(AS_TAR)
	cp -R $(PLUGINS) dist/plugins-layer/
	-worker-image/cli/src/main/sh/archive-classes dist/images/worker.tar dist/class-archive
	$(PACKAGE) $(WORKER) $(AS_TAR)

# The packaged chart names the images in REGISTRY.
chart:
	rm -rf dist/charts
	mkdir -p dist/charts
	cp -RL charts/penstock dist/charts/
	sed 's|penstock.local/|$(REGISTRY)/|' charts/penstock/values.yaml >dist/charts/penstock/values.yaml
	helm package dist/charts/penstock --destination dist/charts
	rm -r dist/charts/penstock

PUSH = jib:build -Djib.from.platforms=linux/amd64,linux/arm64 -Dimage.registry=$(REGISTRY)
publish: chart images
	$(PACKAGE) operator $(PUSH)
	$(PACKAGE) $(WORKER) $(PUSH)
	helm push dist/charts/penstock-$(VERSION).tgz oci://$(REGISTRY)/charts

# The last release's images and chart, under names of their own, for the test of the upgrade.
RELEASED = 064170e
released:
	rm -rf dist/released
	mkdir -p dist/released
	git archive $(RELEASED) | tar -x -C dist/released
	$(MAKE) -C dist/released images chart REGISTRY=released.local MVN="$(MVN) -Dimage.registry=released.local"

e2e: chart
	$(MAVEN) test --also-make --projects examples/playground -Dgroups=cluster -DexcludedGroups= -Dtest.forks=1 \
	  -Dpenstock.chart=$(CURDIR)/dist/charts/penstock-$(VERSION).tgz

FAULTS ?= 300
SEED ?= 1
faults:
	$(WITH_MARIADB) $(MAVEN) test --also-make --projects worker-image/cli -Dgroups=faults -Dpenstock.faults=$(FAULTS) -Dpenstock.seed=$(SEED)

bench: build
	$(PACKAGE) worker-image/benchmark
	@$(WITH_MARIADB) $(JAVA) -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
	  -cp "$(call classpath,worker-image/benchmark)" io.penstock.benchmark.Benchmark dist/penstock $(ONLY)

STORED ?= 10000
JOBS ?= 200
bench-operator:
	$(PACKAGE) examples/playground
	helm upgrade --install penstock charts/penstock -n penstock --create-namespace --reset-values --force-conflicts --wait >/dev/null
	@$(JAVA) -XX:+UseSerialGC -Djava.util.concurrent.ForkJoinPool.common.parallelism=8 -Dorg.slf4j.simpleLogger.defaultLogLevel=error \
	  -cp "$(call classpath,examples/playground)" io.penstock.playground.scale.ScaleBenchmark $(STORED) $(JOBS)

format:
	$(MAVEN) --quiet spotless:apply

generate:
	$(MAVEN) --quiet test --projects crds -Dtest=GeneratedFilesTest -Dpenstock.generate=true

clean:
	rm -rf dist target $(patsubst %/pom.xml,%/target,$(wildcard */pom.xml */*/pom.xml))
