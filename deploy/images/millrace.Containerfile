# The command line's image, for the scaler. Build it in the folder that the archive was unpacked to.
ARG BASE=eclipse-temurin:25-jre
FROM ${BASE}

COPY cli /millrace
COPY libexec/jvm.options /millrace/
RUN ["java", "-XX:AOTCacheOutput=/millrace/cli.aot", "@/millrace/jvm.options", "-jar", "/millrace/millrace-cli.jar", \
     "scaler", "--keda", "--port", "0", "--training-run"]

USER 1001:1001
WORKDIR /data
EXPOSE 8470
ENTRYPOINT ["java", "-XX:AOTCache=/millrace/cli.aot", "-XX:MaxRAMPercentage=60", "@/millrace/jvm.options", \
            "-jar", "/millrace/millrace-cli.jar"]
