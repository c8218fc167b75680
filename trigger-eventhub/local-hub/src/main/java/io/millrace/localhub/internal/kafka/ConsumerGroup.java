package io.millrace.localhub.internal.kafka;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.JoinGroupResponseData.JoinGroupResponseMember;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A group under Kafka's classic protocol: all members join, their leader assigns, and each fetches its share. */
final class ConsumerGroup {
    private enum Phase {
        JOINING,
        ASSIGNING,
        STABLE
    }

    private static final class Seat {
        final JoinGroupRequestData request;
        final CompletableFuture<JoinGroupResponseData> joined = new CompletableFuture<>();
        final CompletableFuture<SyncGroupResponseData> assigned = new CompletableFuture<>();
        Instant heardAt;
        boolean askedForItsShare;

        Seat(JoinGroupRequestData request, Instant now) {
            this.request = request;
            this.heardAt = now;
        }

        boolean speaks(String protocol) {
            return request.protocols().find(protocol) != null;
        }
    }

    private final SequencedMap<String, Seat> seats = new LinkedHashMap<>();
    private Phase phase = Phase.STABLE;
    private Instant phaseBegan = Instant.EPOCH;
    private int generation;

    int size() {
        return seats.size();
    }

    boolean isEmpty() {
        return seats.isEmpty();
    }

    /** A member id that this group does not know is taken as it is, as after a restart of the hub. */
    CompletableFuture<JoinGroupResponseData> join(String member, JoinGroupRequestData request, Instant now) {
        if (sharedProtocol(request, member).isEmpty()) {
            return completedFuture(new JoinGroupResponseData().setErrorCode(Errors.INCONSISTENT_GROUP_PROTOCOL.code()));
        }
        rebalance(now);
        Seat seat = new Seat(request, now);
        Optional.ofNullable(seats.put(member, seat))
                .ifPresent(old -> old.joined.complete(
                        new JoinGroupResponseData().setErrorCode(Errors.REBALANCE_IN_PROGRESS.code())));
        admitIfAllJoined(now);
        return seat.joined;
    }

    CompletableFuture<SyncGroupResponseData> sync(SyncGroupRequestData request, Instant now) {
        Errors error = heartbeat(request.memberId(), request.generationId(), now);
        if (error != Errors.NONE) {
            return completedFuture(new SyncGroupResponseData().setErrorCode(error.code()));
        }
        if (phase == Phase.ASSIGNING && request.memberId().equals(leader())) {
            phase = Phase.STABLE;
            Map<String, byte[]> shares = new HashMap<>();
            request.assignments().forEach(share -> shares.put(share.memberId(), share.assignment()));
            seats.forEach((member, seat) -> seat.assigned.complete(
                    new SyncGroupResponseData().setAssignment(shares.getOrDefault(member, new byte[0]))));
        }
        Seat seat = requireNonNull(seats.get(request.memberId()));
        seat.askedForItsShare = true;
        return seat.assigned;
    }

    Errors heartbeat(String member, int itsGeneration, Instant now) {
        Errors error = check(member, itsGeneration, now);
        return error == Errors.NONE && phase == Phase.JOINING ? Errors.REBALANCE_IN_PROGRESS : error;
    }

    /** A member may commit while others join, which is how a partition moves with nothing repeated. */
    Errors mayCommit(String member, int itsGeneration, Instant now) {
        if (itsGeneration < 0 && seats.isEmpty()) {
            return Errors.NONE;
        }
        Errors error = check(member, itsGeneration, now);
        return error == Errors.NONE && phase == Phase.ASSIGNING ? Errors.REBALANCE_IN_PROGRESS : error;
    }

    Errors leave(String member, Instant now) {
        Seat seat = seats.remove(member);
        if (seat == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        seat.joined.complete(new JoinGroupResponseData().setErrorCode(Errors.UNKNOWN_MEMBER_ID.code()));
        seat.assigned.complete(new SyncGroupResponseData().setErrorCode(Errors.UNKNOWN_MEMBER_ID.code()));
        rebalance(now);
        admitIfAllJoined(now);
        return Errors.NONE;
    }

    /** Drops members that are silent, and those that keep a rebalance waiting for longer than they asked. */
    void expire(Instant now) {
        // One that waits for its leader cannot send a heartbeat meanwhile.
        seats.values().stream()
                .filter(seat -> seat.askedForItsShare && !seat.assigned.isDone())
                .forEach(seat -> seat.heardAt = now);
        Map.copyOf(seats).forEach((member, seat) -> {
            int patience = Math.max(seat.request.rebalanceTimeoutMs(), seat.request.sessionTimeoutMs());
            boolean late = phase != Phase.STABLE && now.isAfter(phaseBegan.plusMillis(patience));
            if (seat.joined.isDone()
                    && (late || now.isAfter(seat.heardAt.plusMillis(seat.request.sessionTimeoutMs())))) {
                leave(member, now);
            }
        });
    }

    private Errors check(String member, int itsGeneration, Instant now) {
        Seat seat = seats.get(member);
        if (seat == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        seat.heardAt = now;
        return itsGeneration == generation ? Errors.NONE : Errors.ILLEGAL_GENERATION;
    }

    private void rebalance(Instant now) {
        if (phase != Phase.JOINING) {
            phase = Phase.JOINING;
            phaseBegan = now;
            seats.values()
                    .forEach(seat -> seat.assigned.complete(
                            new SyncGroupResponseData().setErrorCode(Errors.REBALANCE_IN_PROGRESS.code())));
        }
    }

    private void admitIfAllJoined(Instant now) {
        if (seats.isEmpty() || seats.values().stream().anyMatch(seat -> seat.joined.isDone())) {
            return;
        }
        phase = Phase.ASSIGNING;
        phaseBegan = now;
        generation++;
        String protocol =
                sharedProtocol(seats.firstEntry().getValue().request, leader()).orElseThrow();
        List<JoinGroupResponseMember> all = seats.entrySet().stream()
                .map(seat -> new JoinGroupResponseMember()
                        .setMemberId(seat.getKey())
                        .setMetadata(seat.getValue()
                                .request
                                .protocols()
                                .find(protocol)
                                .metadata()))
                .toList();
        seats.forEach((member, seat) -> {
            seat.heardAt = now;
            seat.joined.complete(new JoinGroupResponseData()
                    .setGenerationId(generation)
                    .setProtocolName(protocol)
                    .setLeader(leader())
                    .setMemberId(member)
                    .setMembers(member.equals(leader()) ? all : List.of()));
        });
    }

    /** The first of a member's protocols that all the others speak. */
    private Optional<String> sharedProtocol(JoinGroupRequestData request, String member) {
        return request.protocols().stream()
                .map(JoinGroupRequestProtocol::name)
                .filter(name -> seats.entrySet().stream()
                        .allMatch(other -> other.getKey().equals(member)
                                || other.getValue().speaks(name)))
                .findFirst();
    }

    private String leader() {
        return seats.firstEntry().getKey();
    }
}
