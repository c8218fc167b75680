package io.millrace.azure.host.internal;

import io.millrace.azure.internal.AppJson;
import io.millrace.azure.internal.GsonJson;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** An app's jars, apart from the host's. The two share the JDK, and the types by which Microsoft's worker calls a function. */
final class AppClassLoader extends URLClassLoader {
    private static final Pattern SHARED = Pattern.compile(
            "com\\.microsoft\\.azure\\.functions\\.((spi\\.inject|internal\\.spi\\.middleware|cache)\\.)?[\\w$]+");
    private static final String OF_THE_LIBRARY = "com.microsoft.azure.functions.";
    private static final ClassLoader HOST = AppClassLoader.class.getClassLoader();

    static {
        registerAsParallelCapable();
    }

    AppClassLoader(List<Path> jars) throws IOException {
        super("app", new URL[0], getPlatformClassLoader());
        for (Path jar : jars) {
            addURL(jar.toUri().toURL());
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(OF_THE_LIBRARY) && SHARED.matcher(name).matches() && HOST.getResource(file(name)) != null
                ? HOST.loadClass(name)
                : super.loadClass(name, resolve);
    }

    /** Azure's plugin leaves the annotations' library out of {@code lib/}. */
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        return name.startsWith(OF_THE_LIBRARY) && findResource(file(name)) == null
                ? HOST.loadClass(name)
                : super.findClass(name);
    }

    /** Our JSON on the app's own Gson, if it has one. Only that knows the app's {@code @SerializedName} and {@code JsonObject}. */
    Optional<AppJson> json() throws ReflectiveOperationException {
        return findResource(file("com.google.gson.Gson")) == null
                ? Optional.empty()
                : Optional.of((AppJson) new BesideTheApp(this)
                        .loadClass(GsonJson.class.getName())
                        .getConstructor(AppJson.class)
                        .newInstance(GsonJson.OURS));
    }

    static String file(String className) {
        return className.replace('.', '/') + ".class";
    }

    /** Defines {@link GsonJson} anew, where it sees the app's classes and the app does not see it. */
    private static final class BesideTheApp extends ClassLoader {
        BesideTheApp(ClassLoader app) {
            super(app);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!name.startsWith(GsonJson.class.getName())) {
                return HOST.loadClass(name);
            }
            try (InputStream in = HOST.getResourceAsStream(file(name))) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
