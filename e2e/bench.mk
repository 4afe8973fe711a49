# Benchmarks. ARGS names them and sets their parameters; `make bench-local ARGS=help` lists them all.
# `make bench` needs the operator that `make e2e-install` installs, with the same settings (see e2e/e2e.mk), and
# E2E_LARAVEL_BASE. The peer runs beside it if the cluster has KEDA and this is set:
#
#   BENCH_AWS_SDK_BASE  an image like E2E_LARAVEL_BASE's for Laravel 13, with the AWS SDK for PHP's aws-autoloader.php
#                       on PHP's include path
QUEUE_WORK_IMAGE = $(if $(BENCH_AWS_SDK_BASE),$(REGISTRY)/queue-worker-bench-queue-work:$(TAG))
BENCH = cd e2e && AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true \
  "$(JDK_HOME)/bin/java" -XX:+UseSerialGC --sun-misc-unsafe-memory-access=allow \
  -Dslf4j.provider=org.slf4j.simple.SimpleServiceProvider -Dslf4j.internal.verbosity=WARN -cp "target/test-classes:$$(cat target/classpath)"

.PHONY: bench bench-peer-image bench-build bench-local

bench-build:
	$(PACKAGE) e2e,cli

bench-peer-image:
	$(CONTAINER_TOOL) build --build-arg LARAVEL_IMAGE=$(BENCH_AWS_SDK_BASE) -t $(QUEUE_WORK_IMAGE)-cold e2e/laravel
	$(CONTAINER_TOOL) build --build-arg APPLICATION_IMAGE=$(QUEUE_WORK_IMAGE)-cold -t $(QUEUE_WORK_IMAGE) e2e/peers/queue-work
	$(E2E_LOAD) $(QUEUE_WORK_IMAGE)

bench: bench-build $(if $(BENCH_AWS_SDK_BASE),bench-peer-image) ## Run the five scenarios on KUBECONFIG's cluster, or those in ARGS (see e2e/bench.mk)
	$(if $(E2E_LARAVEL_BASE),,$(error Set E2E_LARAVEL_BASE: the scenarios run a Laravel application; see e2e/e2e.mk))
	$(BENCH) $(E2E_PROPERTIES) -De2e.queueWorkImage=$(QUEUE_WORK_IMAGE) dev.queueworkers.e2e.bench.Bench \
	  $(or $(ARGS),burst churn small-jobs trickle fleet)

e2e/peers/node/node_modules: e2e/peers/node/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund

e2e/peers/spring/target/spring-peer.jar: e2e/peers/spring/pom.xml $(wildcard e2e/peers/spring/src/main/java/*/*/*/*.java)
	$(MVN) -q -f e2e/peers/spring package

bench-local: bench-build e2e/peers/node/node_modules e2e/peers/spring/target/spring-peer.jar ## Run the benchmarks that need no cluster (ARGS)
	$(BENCH) dev.queueworkers.e2e.bench.Bench $(ARGS)
