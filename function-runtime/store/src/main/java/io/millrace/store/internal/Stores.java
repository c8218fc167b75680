package io.millrace.store.internal;

import io.millrace.store.Store;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Turns the {@code millrace.storage} setting into a store. */
public final class Stores {
    public static final String DEFAULT_CONTAINER = "millrace";

    /** Where an app on the local hub, and the command line beside it, keep their records unless told otherwise. */
    public static final String LOCAL_DEFAULT = "file:.millrace/storage";

    private static final String FOLDER_SCHEME = "file:";
    private static final Pattern CONTAINER = Pattern.compile("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*");

    private Stores() {}

    /** Does no I/O. A bad setting throws {@link IllegalArgumentException} with a message that never repeats it. */
    public static Store open(String setting, String container) {
        if (!CONTAINER.matcher(container).matches()) {
            throw new IllegalArgumentException("millrace.storage-container is not a valid container name. "
                    + "Use 3 to 63 lower-case letters, digits and single hyphens.");
        }
        String storage = setting.strip();
        if (storage.startsWith(FOLDER_SCHEME) && storage.length() > FOLDER_SCHEME.length()) {
            return new FolderStore(
                    Path.of(storage.substring(FOLDER_SCHEME.length())).resolve(container));
        }
        return BlobStore.connect(storage, container);
    }
}
