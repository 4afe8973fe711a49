# Packages what `mvn package` left in target/. Build it with `make images`.
ARG JDK_IMAGE=docker.io/library/eclipse-temurin:25-jdk
ARG BASE_IMAGE=docker.io/library/debian:stable-slim

FROM ${JDK_IMAGE} AS jre
# The class archive is only used under the object layout that it was dumped with.
RUN jlink --output /opt/jre --no-header-files --no-man-pages --strip-java-debug-attributes \
      --add-modules java.logging,java.management,java.naming,java.net.http,java.sql,java.xml,jdk.httpserver,jdk.net,jdk.unsupported \
 && /opt/jre/bin/java -Xshare:dump -XX:+UseSerialGC -XX:+UseCompactObjectHeaders

FROM ${BASE_IMAGE}
COPY --from=jre /opt/jre /opt/jre
COPY --chown=65532:65532 target/lib /opt/operator/lib
COPY --chown=65532:65532 jvm.options target/operator.jar /opt/operator/
ENV MALLOC_ARENA_MAX=2
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/opt/jre/bin/java", "@/opt/operator/jvm.options", "-jar", "/opt/operator/operator.jar"]
