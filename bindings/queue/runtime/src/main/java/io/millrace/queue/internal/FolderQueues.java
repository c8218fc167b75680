package io.millrace.queue.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.store.internal.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Queues as files, for the processes of one machine. A new message is a file in {@code FOLDER/queues/QUEUE/}. Taking it renames it to
 * {@code FOLDER/queues/.taken/QUEUE/VISIBLE-AT~COUNT~ID}, and of those who try that, one succeeds.
 */
final class FolderQueues implements Queues {
    private static final Pattern TAKEN = Pattern.compile("(\\d{1,18})~(\\d{1,9})~(.+)");
    private static final Instant NEVER = Instant.parse("9999-12-31T23:59:59Z");

    private final Path root;
    private final InstantSource clock;
    private final AtomicLong added = new AtomicLong();
    /** What was last listed of each queue. A listing for each batch would make a long queue take quadratic time. */
    private final Map<String, Deque<Path>> listed = new HashMap<>();

    FolderQueues(Path folder, InstantSource clock) {
        this.root = folder.resolve("queues");
        this.clock = clock;
    }

    @Override
    public void add(String queue, String text) throws IOException {
        String id =
                String.format(Locale.ROOT, "%d-%09d-%s", clock.millis(), added.incrementAndGet(), UUID.randomUUID());
        Path draft = Files.writeString(
                Files.createDirectories(root.resolve(".drafts")).resolve(id), text);
        Files.move(draft, Files.createDirectories(root.resolve(queue)).resolve(id), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public synchronized List<Taken> take(String queue, int most, Duration hidden) throws IOException {
        Deque<Path> waiting = listed.computeIfAbsent(queue, unused -> new ArrayDeque<>());
        if (waiting.isEmpty()) {
            waiting.addAll(visibleAgain(queue));
            waiting.addAll(files(root.resolve(queue)));
        }
        List<Taken> taken = new ArrayList<>();
        while (taken.size() < most && !waiting.isEmpty()) {
            Path file = waiting.removeFirst();
            Matcher earlier = TAKEN.matcher(file.getFileName().toString());
            String id =
                    earlier.matches() ? earlier.group(3) : file.getFileName().toString();
            int count = earlier.matches() ? Integer.parseInt(earlier.group(2)) + 1 : 1;
            Optional<Path> ours = rename(file, queue, id, count, hidden);
            if (ours.isPresent()) {
                taken.add(new Taken(
                        id,
                        ours.get().getFileName().toString(),
                        read(ours.get()),
                        count,
                        Files.getLastModifiedTime(ours.get()).toInstant(),
                        NEVER));
            }
        }
        return taken;
    }

    @Override
    public Optional<Taken> hide(String queue, Taken message, Duration hidden) throws IOException {
        return rename(taken(queue).resolve(message.receipt()), queue, message.id(), message.dequeueCount(), hidden)
                .map(file -> message.with(file.getFileName().toString()));
    }

    @Override
    public void delete(String queue, Taken message) throws IOException {
        Files.deleteIfExists(taken(queue).resolve(message.receipt()));
    }

    @Override
    public long length(String queue) throws IOException {
        return (long) files(root.resolve(queue)).size() + visibleAgain(queue).size();
    }

    /** The texts of all of a queue's messages, hidden or not. */
    List<String> all(String queue) throws IOException {
        while (true) {
            try {
                List<String> texts = new ArrayList<>();
                // In the order in which messages move, so that none is missed.
                for (Path folder : List.of(root.resolve(queue), taken(queue))) {
                    for (Path file : files(folder)) {
                        texts.add(read(file));
                    }
                }
                return texts;
            } catch (NoSuchFileException moved) {
                // Look again.
            }
        }
    }

    void clear() throws IOException {
        Folders.delete(root);
    }

    private Path taken(String queue) {
        return root.resolve(".taken").resolve(queue);
    }

    private List<Path> visibleAgain(String queue) throws IOException {
        return files(taken(queue)).stream()
                .filter(file -> {
                    Matcher name = TAKEN.matcher(file.getFileName().toString());
                    return name.matches() && Long.parseLong(name.group(1)) <= clock.millis();
                })
                .toList();
    }

    private Optional<Path> rename(Path file, String queue, String id, int count, Duration hidden) throws IOException {
        Path target = Files.createDirectories(taken(queue))
                .resolve((clock.millis() + hidden.toMillis()) + "~" + count + "~" + id);
        try {
            return Optional.of(Files.move(file, target, StandardCopyOption.ATOMIC_MOVE));
        } catch (NoSuchFileException takenByAnother) {
            return Optional.empty();
        }
    }

    private static List<Path> files(Path folder) throws IOException {
        return Folders.files(folder).stream()
                .filter(file -> !file.getFileName().toString().startsWith("."))
                .toList();
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), UTF_8);
    }
}
