# Benchmarks. ARGS names them and sets their parameters; `make bench-local ARGS=help` lists them all.
BENCH = cd e2e && AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true \
  "$(JDK_HOME)/bin/java" -XX:+UseSerialGC --sun-misc-unsafe-memory-access=allow -cp "target/test-classes:$$(cat target/classpath)"

.PHONY: bench-build bench-local

bench-build:
	$(PACKAGE) e2e,cli

e2e/peers/node/node_modules: e2e/peers/node/package-lock.json
	cd $(@D) && npm ci --ignore-scripts --no-audit --no-fund

e2e/peers/spring/target/spring-peer.jar: e2e/peers/spring/pom.xml $(wildcard e2e/peers/spring/src/main/java/*/*/*/*.java)
	$(MVN) -q -f e2e/peers/spring package

bench-local: bench-build e2e/peers/node/node_modules e2e/peers/spring/target/spring-peer.jar ## Run the benchmarks that need no cluster (ARGS)
	$(BENCH) dev.queueworkers.e2e.bench.Bench $(ARGS)
