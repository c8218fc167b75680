package io.millrace.host.internal.operator;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.millrace.engine.internal.call.FunctionPolicy;
import io.millrace.host.internal.commit.Contents;
import io.millrace.host.internal.records.GroupRecords;
import io.millrace.host.internal.records.Head;
import io.millrace.host.internal.records.HeadRecords;
import io.millrace.host.internal.records.Keying;
import io.millrace.host.internal.records.PublishedFunction;
import io.millrace.host.internal.records.StateName;
import io.millrace.host.internal.records.StateRecords;
import io.millrace.host.internal.records.Stored;
import io.millrace.host.internal.trigger.KeyRule;
import io.millrace.state.internal.cells.Cell;
import io.millrace.state.internal.cells.Segments;
import io.millrace.state.internal.keys.StateJson;
import io.millrace.state.internal.model.Definition;
import io.millrace.state.internal.model.KeyFormat;
import io.millrace.state.internal.model.KeyState;
import io.millrace.state.internal.values.Declaration;
import io.millrace.state.internal.values.MapEntries;
import io.millrace.state.internal.values.StateType;
import io.millrace.store.Store;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what a function has committed, without its code and without disturbing its instances. Its methods block. */
public record StoredState(Store store, PublishedFunction function) {
    private static final int TRIES = 3;

    private interface Reading<T> {
        T of(Segments.Cursor cells) throws IOException;
    }

    public List<StateName> names() throws IOException {
        return new StateRecords(store, function.group()).names();
    }

    /** A function that has these states and timers, and reads each value as the JSON that it is. */
    public Definition definition(List<StateName> names) {
        ObjectMapper json = new ObjectMapper();
        return new Definition(
                function.inputs().stream()
                        .map(input -> new Definition.Input(
                                input.hub(), FunctionPolicy.Key.OF_THE_PARTITION, null, false, false))
                        .toList(),
                names.stream()
                        .filter(name -> name.kind() != StateName.Kind.TIMER)
                        .map(name -> new Declaration(
                                name.name(),
                                name.kind() == StateName.Kind.MAP ? String.class : null,
                                Object.class,
                                1,
                                null,
                                name.windowed(),
                                Map.of()))
                        .distinct()
                        .map(declared -> new StateType(declared, json))
                        .toList(),
                names.stream()
                        .filter(name -> name.kind() == StateName.Kind.TIMER)
                        .map(StateName::name)
                        .toList(),
                null,
                false,
                Duration.ZERO,
                Duration.ZERO);
    }

    /** The partitions that have ever been read, with those first in which the stored ones of these rules put a key. */
    public List<String> partitions(List<KeyRule> rules, String key) throws IOException {
        Optional<Keying> keying =
                new StateRecords(store, function.group()).keying().map(Stored::value);

        Set<String> likely = rules.stream()
                .filter(rule -> keying.filter(known -> known.rules().contains(rule.id()))
                        .isPresent())
                .map(rule -> Integer.toString(
                        rule.partitionOf(key, keying.orElseThrow().partitions())))
                .collect(Collectors.toSet());
        return new GroupRecords(store, function.group())
                .checkpoints().keySet().stream()
                        .sorted(Comparator.comparing((String partition) -> !likely.contains(partition))
                                .thenComparingInt(String::length)
                                .thenComparing(Comparator.naturalOrder()))
                        .toList();
    }

    /** One key's state, timers and windows. */
    public Optional<ObjectNode> get(String partition, String key) throws IOException {
        Definition definition = definition(names());
        Cell wanted = new Cell(KeyFormat.cellKey(key), null);
        return read(partition, cells -> {
            Cell cell = cells.next();
            while (cell != null && Cell.ORDER.compare(cell, wanted) < 0) {
                cell = cells.next();
            }
            if (cell == null || Cell.ORDER.compare(cell, wanted) > 0) {
                return Optional.empty();
            }
            KeyState state = KeyFormat.opaque(definition).read(requireNonNull(cell.value()), dropped -> {});
            Set<Long> maps = state.mapIds();
            MapEntries entries = new MapEntries(null);
            for (cell = maps.isEmpty() ? null : cells.next(); cell != null; cell = cells.next()) {
                if (cell.kind() == Cell.Kind.MAP_ENTRY && maps.contains(MapEntries.mapId(cell))) {
                    entries.load(cell);
                }
            }
            return Optional.of(new StateJson(definition, entries).of(key, state).put("partition", partition));
        });
    }

    /** Goes through a partition's keys in order, for as long as the visitor returns true. */
    public void forEachKey(String partition, Predicate<String> visitor) throws IOException {
        AtomicReference<@Nullable Cell> last = new AtomicReference<>();
        read(partition, cells -> {
            for (Cell cell = cells.next(); cell != null && cell.kind() != Cell.Kind.MAP_ENTRY; cell = cells.next()) {
                Cell seen = last.get();
                if (cell.kind() == Cell.Kind.KEY && (seen == null || Cell.ORDER.compare(cell, seen) > 0)) {
                    last.set(cell);
                    if (!visitor.test(KeyFormat.keyOf(cell))) {
                        break;
                    }
                }
            }
            return true;
        });
    }

    /** An owner may merge and remove segments meanwhile, and then it begins again with the new head. */
    private <T> T read(String partition, Reading<T> reading) throws IOException {
        HeadRecords records = new HeadRecords(store, function.group(), partition);
        for (int tries = 1; ; tries++) {
            try {
                return reading.of(Contents.cells(
                        records, records.head().map(Stored::value).orElse(Head.EMPTY)));
            } catch (Segments.Unreadable unreadable) {
                if (tries == TRIES) {
                    throw unreadable;
                }
            }
        }
    }
}
