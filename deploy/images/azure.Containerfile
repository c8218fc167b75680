# An Azure Functions app on the prebuilt host. With ARCHIVE for the folder that Millrace's archive was unpacked to:
#   docker build -f ARCHIVE/azure/Containerfile --build-context millrace=ARCHIVE/azure -t my-app target/azure-functions/APP
ARG BASE=eclipse-temurin:25-jre

FROM ${BASE} AS training
COPY --from=millrace host /app
COPY --from=millrace millrace-training.jar /
COPY . /function
WORKDIR /function
# Functions with a binding that Millrace lacks, to be left out.
ARG MILLRACE_AZURE_FUNCTIONS_EXCLUDE=
# The host reads the app, rehearses against stand-ins, and exits. It calls no function.
RUN ["java", "-XX:AOTCacheOutput=/app/app.aot", "-Dmillrace.training-run=true", \
     "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-jar", "/app/quarkus-run.jar"]

FROM ${BASE}
COPY --from=training /app /app
COPY . /function
WORKDIR /function
ARG MILLRACE_AZURE_FUNCTIONS_EXCLUDE=
ENV MILLRACE_AZURE_FUNCTIONS_EXCLUDE=${MILLRACE_AZURE_FUNCTIONS_EXCLUDE}
USER 1001:1001
# Health and metrics; HTTP functions.
EXPOSE 8080 7071
# Replaying the training's profiles would set the JIT to work at once, on cores that the start needs.
ENTRYPOINT ["java", "-XX:AOTCache=/app/app.aot", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTReplayTraining", \
            "-XX:MaxRAMPercentage=70", "-jar", "/app/quarkus-run.jar"]
