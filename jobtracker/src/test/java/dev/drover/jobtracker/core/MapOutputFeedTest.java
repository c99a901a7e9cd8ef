package dev.drover.jobtracker.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.protocol.heartbeat.MapOutputReader;
import dev.drover.protocol.message.Action;
import dev.drover.protocol.message.HeartbeatResponse;
import dev.drover.protocol.message.MapOutputLocation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Sizes, which the simulation does not reach. */
class MapOutputFeedTest {
  private static final int MAPS = 100_000;
  private static final int WORKERS = 1000;

  private final MapOutputFeed feed = new MapOutputFeed("job", MAPS);

  @Test
  void eachMapCostsAWorkerAFewBytes() {
    IntStream.range(0, MAPS).forEach(map -> publish(map, 0));
    feed.broadcast(0, false);
    Reader reader = new Reader();

    assertThat(reader.drain())
        .isEqualTo(IntStream.range(0, MAPS).mapToObj(map -> location(map, 0)).toList());
    assertThat(reader.bytes).isLessThan(7 * MAPS);
  }

  @Test
  void aLateReaderNeverHearsOfAReplacedOutputThoughOthersDid() {
    IntStream.range(0, MAPS).forEach(map -> publish(map, 0));
    feed.broadcast(0, false);
    Reader early = new Reader();
    assertThat(early.drain().get(7)).isEqualTo(location(7, 0));
    publish(7, 1);
    feed.broadcast(0, false);

    assertThat(early.drain()).containsExactly(location(7, 1));
    assertThat(new Reader().drain().stream().filter(place -> place.getMap() == 7))
        .containsExactly(location(7, 1));
  }

  @Test
  void changesGatherForManyReadersButNotOnceTheMapsAreDone() {
    List<Reader> readers = IntStream.range(0, 100).mapToObj(number -> new Reader()).toList();
    Reader reader = readers.get(0);
    List<Integer> received = new ArrayList<>();
    long[] times = {0, 1, 99, 100, 101};
    for (int map = 0; map < times.length; map++) {
      publish(map, 0);
      feed.broadcast(times[map], map < times.length - 1);
      received.add(reader.drain().size());
    }

    assertThat(received).containsExactly(1, 0, 0, 3, 1);
  }

  @Test
  void thousandsOfReadersTakeTurnsAndASilentOneLosesIts() {
    List<Reader> readers = IntStream.range(0, 2000).mapToObj(number -> new Reader()).toList();
    IntStream.range(0, MAPS).forEach(map -> publish(map, 0));
    LongSupplier posted = () -> readers.stream().mapToLong(one -> one.worker.mailbox.bytes()).sum();
    long most = ReaderLine.MOST_BYTES_UNDER_WAY;

    feed.broadcast(0, false);
    assertThat(posted.getAsLong()).isBetween(most, most + most / 4);
    int served = (int) readers.stream().filter(one -> one.presence.feedPosition > 0).count();
    readers.get(0).drain();
    assertThat(readers.get(served).presence.feedPosition).isPositive();
    assertThat(posted.getAsLong()).isBetween(most, most + most / 4);

    feed.broadcast(ReaderLine.TURN_MILLIS, false);
    assertThat(posted.getAsLong()).isBetween(2 * most, 2 * most + most / 2);
  }

  private void publish(int map, int attempt) {
    feed.publish(
        map, attempt, location(map, attempt).toBuilder().clearMap().clearAttempt().build());
  }

  private static MapOutputLocation location(int map, int attempt) {
    String host = "worker-" + (map + attempt) % WORKERS + ".example.org";
    return MapOutputLocation.newBuilder()
        .setMap(map)
        .setAttempt(attempt)
        .setWorkerId(host)
        .setHost(host)
        .setPort(40_000)
        .build();
  }

  private final class Reader {
    final Worker worker = new Worker("elm", 0, new HashSet<>());
    final Presence presence = new Presence(null, worker);
    final MapOutputReader unpacker = new MapOutputReader();
    int bytes;

    Reader() {
      worker.mailbox.open();
      presence.runningReducers = 1;
      feed.readers.add(presence);
    }

    List<MapOutputLocation> drain() {
      List<MapOutputLocation> locations = new ArrayList<>();
      for (feed.catchUp(presence, 0); !worker.mailbox.isEmpty(); feed.catchUp(presence, 0)) {
        HeartbeatResponse.Builder reply = HeartbeatResponse.newBuilder();
        worker.mailbox.fill(reply, 0);
        worker.mailbox.acknowledge(Long.MAX_VALUE, 0);
        for (Action action : reply.getActionsList()) {
          bytes += action.getSerializedSize();
          locations.addAll(unpacker.read(action.getMapOutputs()));
        }
      }
      return locations;
    }
  }
}
