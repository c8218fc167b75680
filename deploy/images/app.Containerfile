# An app's image. Build it in the project's folder, after 'mvn package'.
ARG BASE=eclipse-temurin:25-jre

FROM ${BASE} AS training
COPY target/quarkus-app /app
COPY target/millrace-training.jar /
WORKDIR /app
# The app starts, rehearses against stand-ins, and exits. The cache fits only this JDK and these jars.
RUN ["java", "-XX:AOTCacheOutput=app.aot", "-Dmillrace.training-run=true", \
     "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-jar", "quarkus-run.jar"]

FROM ${BASE}
COPY --from=training /app /app
WORKDIR /app
USER 1001:1001
EXPOSE 8080
# Replaying the training's profiles would set the JIT to work at once, on cores that the start needs.
ENTRYPOINT ["java", "-XX:AOTCache=app.aot", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTReplayTraining", \
            "-XX:MaxRAMPercentage=70", "-jar", "quarkus-run.jar"]
