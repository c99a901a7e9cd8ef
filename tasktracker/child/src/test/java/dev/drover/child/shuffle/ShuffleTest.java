package dev.drover.child.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.drover.child.merge.Block;
import dev.drover.child.merge.Run;
import dev.drover.child.reduce.ReduceRunner;
import dev.drover.child.task.Attempt;
import dev.drover.child.task.Engine;
import dev.drover.child.task.TestAttempts;
import dev.drover.protocol.message.FetchFailure;
import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.SegmentHeader;
import dev.drover.protocol.message.TaskKind;
import dev.drover.protocol.shuffle.Segment;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShuffleTest {
  private final TestAttempts job = new TestAttempts(IntWritable.class, IntWritable.class, 1, 1);
  private final Attempt reducer = job.attempt(TaskKind.REDUCE, 0, new NullOutputFormat<>());

  ShuffleTest() throws IOException {}

  @AfterEach
  void removeFiles() {
    job.close();
  }

  @Test
  void everyFlippedBitAndEveryTruncationOfARunIsCaught() throws Exception {
    byte[] run = writeOutput(5);
    for (int bit = 0; bit < run.length * 8; bit++) {
      byte[] damaged = run.clone();
      damaged[bit / 8] ^= (byte) (1 << bit % 8);
      assertThatThrownBy(() -> copy(damaged, run.length)).isInstanceOf(IOException.class);
    }
    for (int length = 0; length < run.length; length++) {
      byte[] cut = Arrays.copyOf(run, length);
      assertThatThrownBy(() -> copy(cut, run.length)).isInstanceOf(IOException.class);
    }
    copy(run, run.length);
  }

  @Test
  void everyFlippedByteOfTheIndexIsCaught() throws Exception {
    writeOutput(5);
    for (int offset = 0; offset < Segment.INDEX_ENTRY_BYTES; offset++) {
      flip(offset);
      assertThatThrownBy(this::segment).hasMessageContaining("damaged");
      flip(offset);
    }
    assertThat(segment().records()).isEqualTo(5);
  }

  @Test
  void damageOnTheWireIsFetchedAgainWithoutTroublingTheJobTracker() throws Exception {
    byte[] run = writeOutput(1000);
    byte[] damaged = run.clone();
    damaged[run.length / 2] ^= 1;
    try (ServerSocket server = listen()) {
      FutureTask<List<Run>> fetch = startFetch(remoteSource(server));
      serve(server, damaged);
      serve(server, run);
      assertThat(fetch.get().get(0).source().open()).hasBinaryContent(run);
    }
    assertThat(failures()).isEmpty();
    assertThat(reducer.reporter().tally(TaskCounter.FAILED_SHUFFLE).getValue()).isOne();
  }

  @Test
  void lastingDamageIsReportedAndAReRunIsFetched() throws Exception {
    byte[] damaged = writeOutput(1000);
    damaged[damaged.length / 2] ^= 1;
    try (ServerSocket server = listen()) {
      FutureTask<List<Run>> fetch = startFetch(remoteSource(server));
      serve(server, damaged);
      serve(server, damaged);
      await().atMost(Duration.ofMinutes(1)).until(() -> !failures().isEmpty());
      assertThat(failures().get(0).getOutputLost()).isTrue();
      server.close();
      reducer.mapOutputs().update(List.of(job.localSource(0, 1)));
      assertThat(fetch.get().get(0).segment().records()).isEqualTo(1000);
    }
    assertThat(failures()).isEmpty();
  }

  @Test
  void damageFoundWhileReadingInPlaceFailsEvenAReducerThatSwallowsIt() throws Exception {
    writeOutput(50_000);
    flip(300_000);
    job.conf.setClass(MRJobConfig.REDUCE_CLASS_ATTR, Swallowing.class, Reducer.class);
    reducer.mapOutputs().update(List.of(job.localSource(0, 0)));
    assertThatThrownBy(() -> ReduceRunner.run(reducer)).hasCauseInstanceOf(FetchException.class);
    assertThat(failures()).singleElement().matches(FetchFailure::getOutputLost);
  }

  @Test
  void runsBeyondTheMemoryBudgetGoToDisk() throws Exception {
    byte[] run = writeOutput(30_000);
    RunStore store = new RunStore(Engine.of(reducer).scratch(), run.length);
    Run first = store.store(segment(), new ByteArrayInputStream(run));
    Run second = store.store(segment(), new ByteArrayInputStream(run));
    assertThat(first.source().open()).isInstanceOf(ByteArrayInputStream.class);
    assertThat(second.source().open())
        .isNotInstanceOf(ByteArrayInputStream.class)
        .hasBinaryContent(run);
  }

  @Test
  void runsOnDiskShareAFileInWhichAFailedCopyLeavesNothing() throws Exception {
    RunStore store = new RunStore(Engine.of(reducer).scratch(), 0);
    byte[] small = writeOutput(10);
    Run first = store.store(segment(), new ByteArrayInputStream(small));
    byte[] large = writeOutput(30_000);
    assertThatThrownBy(
            () -> store.store(segment(), new ByteArrayInputStream(large, 0, large.length - 1)))
        .isInstanceOf(IOException.class);
    Run second = store.store(segment(), new ByteArrayInputStream(large));

    assertThat(first.source().open())
        .hasBinaryContent(
            ByteBuffer.allocate(small.length + large.length).put(small).put(large).array());
    assertThat(second.source().open()).hasBinaryContent(large);
  }

  @Test
  void aWorkerThatCannotBeReachedIsReportedOnceForAllItsMaps() throws Exception {
    try (TestAttempts three = new TestAttempts(IntWritable.class, IntWritable.class, 3, 1);
        ServerSocket server = listen()) {
      Attempt waiting = three.attempt(TaskKind.REDUCE, 0, new NullOutputFormat<>());
      for (int map = 0; map < 3; map++) {
        three.collect(map, List.of());
        MapOutputSource.Builder source = remoteSource(server).toBuilder();
        source.getLocationBuilder().setMap(map);
        waiting.mapOutputs().update(List.of(source.build()));
      }
      FutureTask<List<Run>> fetch = startFetch(waiting);
      server.accept().close();
      server.accept().close();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> TestAttempts.status(waiting).getFetchFailuresCount() > 0);
      assertThat(TestAttempts.status(waiting).getFetchFailuresList()).hasSize(1);

      server.close();
      waiting
          .mapOutputs()
          .update(IntStream.range(0, 3).mapToObj(map -> three.localSource(map, 1)).toList());
      assertThat(fetch.get()).hasSize(3);
    }
  }

  static final class Swallowing extends Reducer<Object, Object, Object, Object> {
    @Override
    public void run(Context context) throws InterruptedException {
      try {
        super.run(context);
      } catch (IOException e) {
        context.setStatus("ignoring " + e);
      }
    }
  }

  /** Returns the bytes of the output's only run. */
  private byte[] writeOutput(int records) throws Exception {
    job.collect(
        0,
        IntStream.range(0, records)
            .mapToObj(i -> Map.entry(new IntWritable(i), new IntWritable(-i)))
            .toList());
    byte[] file = Files.readAllBytes(job.outputFile(0));
    return Arrays.copyOfRange(file, Segment.INDEX_ENTRY_BYTES, file.length);
  }

  private void flip(int offset) throws IOException {
    byte[] file = Files.readAllBytes(job.outputFile(0));
    file[offset] ^= 0x10;
    Files.write(job.outputFile(0), file);
  }

  private Segment segment() throws IOException {
    try (FileChannel file = FileChannel.open(job.outputFile(0))) {
      return Segment.read(file, 0);
    }
  }

  private static void copy(byte[] run, int length) throws IOException {
    Block.copyChecked(new ByteArrayInputStream(run), length, (bytes, count) -> {});
  }

  private List<FetchFailure> failures() {
    return TestAttempts.status(reducer).getFetchFailuresList();
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  }

  private static MapOutputSource remoteSource(ServerSocket server) {
    return MapOutputSource.newBuilder()
        .setLocation(
            MapOutputLocation.newBuilder()
                .setHost(server.getInetAddress().getHostAddress())
                .setPort(server.getLocalPort()))
        .build();
  }

  private FutureTask<List<Run>> startFetch(MapOutputSource source) {
    reducer.mapOutputs().update(List.of(source));
    return startFetch(reducer);
  }

  private static FutureTask<List<Run>> startFetch(Attempt attempt) {
    FutureTask<List<Run>> fetch =
        new FutureTask<>(() -> new Shuffle(attempt, Engine.of(attempt)).fetchAll(1));
    new Thread(fetch).start();
    return fetch;
  }

  private void serve(ServerSocket server, byte[] run) throws IOException {
    try (Socket socket = server.accept()) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      assertThat(FetchRequest.parseFrom(in.readNBytes(in.readInt())).getOutputsCount()).isOne();
      byte[] header =
          SegmentHeader.newBuilder()
              .setStoredLength(run.length)
              .setRecords(segment().records())
              .build()
              .toByteArray();
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(header.length);
      out.write(header);
      out.write(run);
    }
  }
}
