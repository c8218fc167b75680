package io.millrace.it;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.testing.internal.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds our Containerfiles with buildah and runs them with runc. Their base is made here from this JDK, so nothing is pulled. */
final class Images {
    private static final String BASE = "localhost/base";
    private static final String MODULES =
            "java.se,jdk.unsupported,jdk.management,jdk.naming.dns,jdk.net,jdk.zipfs,jdk.jfr";

    private final Deployment test;
    private final Path folder;

    Images(Deployment test) throws IOException {
        this.test = test;
        this.folder = Files.createDirectories(test.folder.resolve("images"));
        Path root = folder.resolve("base/root");
        run(
                Path.of(System.getProperty("java.home"), "bin", "jlink").toString(),
                "--add-modules",
                MODULES,
                "--no-man-pages",
                "--no-header-files",
                "--output",
                root.resolve("jre").toString());
        String linked = run(
                "ldd",
                root.resolve("jre/bin/java").toString(),
                root.resolve("jre/lib/server/libjvm.so").toString());
        for (String library : Pattern.compile("\\s(/(?:usr/)?lib\\S+) \\(")
                .matcher(linked)
                .results()
                .map(found -> found.group(1))
                .distinct()
                .toList()) {
            run("cp", "--dereference", "--parents", library, root.toString());
        }
        Files.writeString(Files.createDirectories(root.resolve("etc")).resolve("hosts"), "127.0.0.1 localhost\n");
        // Where nothing listens, so that no look-up could leave the machine.
        Files.writeString(root.resolve("etc/resolv.conf"), "nameserver 127.0.0.1\n");
        run("install", "-d", "-m", "1777", root.resolve("tmp").toString());
        Files.writeString(
                root.resolveSibling("Containerfile"),
                "FROM scratch\nCOPY root /\nENV PATH=/jre/bin LD_LIBRARY_PATH=/jre/lib\n");
        buildah("build", "--pull-never", "--tag", BASE, root.getParent().toString());
    }

    /** Builds an OCI image, and unpacks it. */
    void build(String name, String containerfile, Path context, String... options) {
        buildah(Stream.of(
                        List.of(
                                "build",
                                "--pull-never",
                                "--isolation=chroot",
                                "--format=oci",
                                "--build-arg",
                                "BASE=" + BASE),
                        List.of(options),
                        List.of(
                                "--file",
                                Child.inProject(containerfile),
                                "--tag",
                                "localhost/" + name,
                                context.toString()))
                .flatMap(List::stream)
                .toArray(String[]::new));
        buildah("push", "--disable-compression", "localhost/" + name, "oci:" + folder.resolve("layout") + ":" + name);
        run(
                "umoci",
                "unpack",
                "--image",
                folder.resolve("layout") + ":" + name,
                folder.resolve(name).toString());
    }

    /** Runs an image as a hardened pod would, but on this machine's network. runc passes signals on. */
    Child run(String image, String id, List<String> arguments, Map<String, String> variables, Map<String, Path> mounts)
            throws IOException {
        ObjectNode spec = (ObjectNode)
                Deployment.JSON.readTree(folder.resolve(image + "/config.json").toFile());
        spec.withObject("/root")
                .put("path", folder.resolve(image + "/rootfs").toString())
                .put("readonly", true);
        spec.put("hostname", "localhost")
                .withObject("/process")
                .put("terminal", false)
                .remove("capabilities");
        arguments.forEach(spec.withArray("/process/args")::add);
        variables.forEach((name, value) -> spec.withArray("/process/env").add(name + "=" + value));
        spec.withArray("/linux/namespaces")
                .removeIf(namespace -> namespace.path("type").asText().equals("network"));
        spec.withArray("/mounts")
                .addObject()
                .put("destination", "/tmp")
                .put("type", "tmpfs")
                .put("source", "tmpfs");
        mounts.forEach((place, source) -> spec.withArray("/mounts")
                .addObject()
                .put("destination", place)
                .put("source", source.toString())
                .putArray("options")
                .add("bind")
                .add("ro"));
        Path bundle = Files.createDirectories(folder.resolve("bundles/" + id));
        Deployment.JSON.writeValue(bundle.resolve("config.json").toFile(), spec);
        Child container = test.app(Child.start(Map.of(), runc("run", "--bundle", bundle.toString(), id)));
        test.owned(() -> kill(id));
        return container;
    }

    /** The user that a container's process has, as this machine sees it. */
    int userOf(String id) throws IOException {
        long pid = Deployment.JSON
                .readTree(Child.start(Map.of(), runc("state", id)).succeeded())
                .get("pid")
                .asLong();
        return (int) Files.getAttribute(Path.of("/proc/" + pid), "unix:uid");
    }

    void kill(String id) {
        Child.start(Map.of(), runc("delete", "--force", id)).awaitExit();
    }

    private List<String> runc(String... arguments) {
        return Stream.concat(Stream.of("runc", "--root", folder.resolve("runc").toString()), Stream.of(arguments))
                .toList();
    }

    private void buildah(String... arguments) {
        run(Stream.concat(
                        Stream.of(
                                "buildah",
                                "--storage-driver=vfs",
                                "--root",
                                folder.resolve("store").toString(),
                                "--runroot",
                                folder.resolve("run").toString()),
                        Stream.of(arguments))
                .toArray(String[]::new));
    }

    private static String run(String... command) {
        return Child.start(Map.of(), List.of(command)).succeeded();
    }
}
