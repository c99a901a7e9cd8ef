package dev.drover.tasktracker.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.MapOutputId;
import dev.drover.protocol.message.SegmentHeader;
import dev.drover.protocol.message.SegmentHeader.Outcome;
import dev.drover.protocol.security.Credential;
import dev.drover.protocol.security.WorkerSecurity;
import dev.drover.protocol.settings.HostAndPort;
import dev.drover.protocol.shuffle.Segment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ShuffleServerTest {
  private static final String JOB = "job_1_0001";
  private static final ByteString SECRET = ByteString.copyFromUtf8("the job's secret");
  private static final ByteString OTHER_SECRET = ByteString.copyFromUtf8("a stranger's key");
  private static final Duration LONG = Duration.ofMinutes(5);
  private static final WorkerSecurity LOOPBACK =
      new WorkerSecurity(
          new HostAndPort(HostAndPort.LOOPBACK, 1), new Credential("w", "t", null, null), null);
  private static final int[] SIZES = {
    0, 1, 32 << 10, (32 << 10) + 1, 7, 300_000, 0, (4 << 20) + 5, 900
  };

  @TempDir Path folder;
  private final MapOutputFiles files = new MapOutputFiles();
  private final Random random = new Random(7);
  private ShuffleServer server;

  @BeforeEach
  void start() {
    files.addJob(JOB, SECRET);
    files.addJob("job_1_0002", OTHER_SECRET);
    server = new ShuffleServer(LOOPBACK, 0, files, ShuffleServer.Limits.DEFAULT);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void servesBatchesInOrderOnOneConnection() throws IOException {
    List<byte[]> expected = writeAllSizes();
    try (Socket socket = connect()) {
      send(socket, request(SIZES.length));
      send(socket, request(SIZES.length));
      expectSegments(input(socket), expected);
      expectSegments(input(socket), expected);
    }
  }

  @Test
  void copiesTheSameBytesInBoundedPiecesWhenTheyMustBeEncrypted() throws IOException {
    List<byte[]> expected = writeAllSizes();
    FetchResponse response = new FetchResponse(request(SIZES.length).build(), files, false);
    ByteArrayOutputStream wire = new ByteArrayOutputStream();
    while (response.hasNext()) {
      ByteBuf piece = (ByteBuf) response.next(UnpooledByteBufAllocator.DEFAULT);
      assertThat(piece.readableBytes()).isLessThan(300 << 10);
      piece.readBytes(wire, piece.readableBytes());
      assertThat(piece.release()).isTrue();
    }
    expectSegments(new DataInputStream(new ByteArrayInputStream(wire.toByteArray())), expected);
  }

  @Test
  void refusesAFetchWithoutTheJobsOwnSecret() throws IOException {
    write(0, 100);
    expectRefusal(request(1).clearShuffleSecret());
    expectRefusal(request(1).setShuffleSecret(OTHER_SECRET));
    expectRefusal(request(1).setShuffleSecret(SECRET.substring(0, 5)));
    expectRefusal(request(1).setJobId("job_1_0003"));
    assertThat(server.refusals()).isEqualTo(4);
  }

  @Test
  void refusesAFetchFromAJobThatHasEnded() throws IOException {
    write(0, 100);
    assertThat(files.removeJob(JOB)).hasSize(1);
    expectRefusal(request(1));
  }

  @Test
  void refusesTooManyOutputsInOneRequest() throws IOException {
    expectRefusal(request(FetchHandler.MAX_OUTPUTS + 1));
  }

  @Test
  void reportsEachLostOutputAndServesTheRest() throws IOException {
    write(1, 100);
    Files.delete(folder.resolve("1"));
    write(2, 100);
    write(3, 100);
    try (RandomAccessFile damaged = new RandomAccessFile(folder.resolve("2").toFile(), "rw");
        RandomAccessFile cut = new RandomAccessFile(folder.resolve("3").toFile(), "rw")) {
      damaged.seek(Segment.INDEX_ENTRY_BYTES + 1);
      damaged.write(1);
      cut.setLength(cut.length() - 1);
    }
    byte[] sound = write(4, 100);
    try (Socket socket = connect()) {
      send(socket, request(5));
      for (int map = 0; map < 4; map++) {
        assertThat(header(input(socket)).getOutcome()).isEqualTo(Outcome.OUTPUT_LOST);
      }
      expectSegments(input(socket), List.of(sound));
    }
  }

  @Test
  void servesASegmentOverTwoGigabytesFromBeyondFour() throws IOException {
    long offset = (1L << 32) + 3;
    long length = (1L << 31) + 11;
    Path path = folder.resolve("sparse");
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.write(index(new Segment(offset, length, length, 1, 2)));
      file.seek(offset);
      file.write('[');
      file.seek(offset + length - 1);
      file.write(']');
    }
    files.add(JOB, 0, 0, path);
    try (SocketChannel channel = SocketChannel.open(address())) {
      send(channel.socket(), request(1));
      DataInputStream in = input(channel.socket());
      assertThat(header(in).getStoredLength()).isEqualTo(length);
      assertThat(in.read()).isEqualTo('[');
      ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 20);
      for (long left = length - 2; left > 0; left -= buffer.position()) {
        assertThat(channel.read(buffer.clear().limit((int) Math.min(left, 1 << 20)))).isPositive();
      }
      assertThat(in.read()).isEqualTo(']');
    }
  }

  @Test
  void keepsServingAfterGarbageAndMutatedRequests() throws IOException {
    byte[] segment = write(0, 100);
    for (int round = 0; round < 300; round++) {
      byte[] bytes = frame(request(3));
      if (round % 3 == 0) {
        bytes = new byte[random.nextInt(2000)];
        random.nextBytes(bytes);
      } else {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      try (Socket socket = connect()) {
        socket.getOutputStream().write(bytes);
        socket.shutdownOutput();
        awaitClose(socket);
      }
    }
    expectService(segment);
    await().until(() -> server.connections() == 0);
  }

  @Test
  void closesAtOnceOnAnOversizedRequest() throws IOException {
    try (Socket socket = connect()) {
      socket.getOutputStream().write(ByteBuffer.allocate(4).putInt(1 << 30).array());
      socket.setSoTimeout(10_000);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void aClientThatDoesNotReadHoldsUpNobodyAndIsSentLittle() throws IOException {
    byte[] segment = write(0, 1 << 20);
    FetchRequest.Builder gigabyte = request(0);
    for (int copy = 0; copy < 1000; copy++) {
      gigabyte.addOutputs(MapOutputId.getDefaultInstance());
    }
    try (Socket stalled = connect()) {
      send(stalled, gigabyte);
      await().until(() -> server.sentBytes() > 0);
      for (int round = 0; round < 10; round++) {
        expectService(segment);
      }
      assertThat(server.sentBytes()).isLessThan(100 << 20);
    }
  }

  @Test
  void dropsClientsThatNeverFinishARequestOrNeverRead() throws IOException {
    Duration brief = Duration.ofMillis(300);
    restart(new ShuffleServer.Limits(10, brief, brief));
    write(0, 32 << 20);
    try (Socket halfARequest = connect();
        Socket deaf = connect()) {
      halfARequest.getOutputStream().write(frame(request(1)), 0, 6);
      send(deaf, request(1));
      assertThat(halfARequest.getInputStream().read()).isEqualTo(-1);
      await().atMost(LONG).until(() -> server.connections() == 0);
    }
  }

  @Test
  void turnsAwayConnectionsPastTheLimitAndThenRecovers() throws IOException {
    restart(new ShuffleServer.Limits(1, LONG, LONG));
    byte[] segment = write(0, 100);
    try (Socket first = connect()) {
      send(first, request(1));
      expectSegments(input(first), List.of(segment));
      try (Socket second = connect()) {
        assertThat(second.getInputStream().read()).isEqualTo(-1);
      }
    }
    await().until(() -> server.connections() == 0);
    expectService(segment);
  }

  @Test
  void aProbeTellsAWorkingLinkFromABrokenOne() throws IOException {
    Peers peers = new Peers(LOOPBACK);
    peers.probe(HostAndPort.LOOPBACK, server.port());
    server.close();
    assertThatThrownBy(() -> peers.probe(HostAndPort.LOOPBACK, server.port()))
        .isInstanceOf(IOException.class);
  }

  @Test
  void namesTheSettingWhenItsPortIsTaken() {
    assertThatThrownBy(
            () -> new ShuffleServer(LOOPBACK, server.port(), files, ShuffleServer.Limits.DEFAULT))
        .isInstanceOf(UserException.class)
        .hasMessageContaining("drover.tasktracker.shuffle.port");
  }

  private void restart(ShuffleServer.Limits limits) {
    server.close();
    server = new ShuffleServer(LOOPBACK, 0, files, limits);
  }

  private List<byte[]> writeAllSizes() throws IOException {
    List<byte[]> segments = new ArrayList<>();
    for (int size : SIZES) {
      segments.add(write(segments.size(), size));
    }
    return segments;
  }

  /** Writes an output whose partition 1 has this size. */
  private byte[] write(int map, int size) throws IOException {
    byte[] data = new byte[size];
    random.nextBytes(data);
    byte[] index = index(new Segment(2 * Segment.INDEX_ENTRY_BYTES, size, size + 1, 3, -4));
    Path file = folder.resolve(Integer.toString(map));
    Files.write(file, ByteBuffer.allocate(index.length + size).put(index).put(data).array());
    files.add(JOB, map, 0, file);
    return data;
  }

  private static byte[] index(Segment second) {
    ByteBuffer index = ByteBuffer.allocate(2 * Segment.INDEX_ENTRY_BYTES);
    new Segment(0, 0, 0, 0, 0).writeEntry(index, 0);
    second.writeEntry(index, 1);
    return index.array();
  }

  private static FetchRequest.Builder request(int maps) {
    FetchRequest.Builder request =
        FetchRequest.newBuilder().setJobId(JOB).setShuffleSecret(SECRET).setPartition(1);
    for (int map = 0; map < maps; map++) {
      request.addOutputs(MapOutputId.newBuilder().setMap(map));
    }
    return request;
  }

  private void expectService(byte[] segment) throws IOException {
    try (Socket socket = connect()) {
      send(socket, request(1));
      expectSegments(input(socket), List.of(segment));
    }
  }

  private void expectRefusal(FetchRequest.Builder request) throws IOException {
    try (Socket socket = connect()) {
      send(socket, request);
      assertThat(header(input(socket)).getOutcome()).isEqualTo(Outcome.REFUSED);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
  }

  private static void expectSegments(DataInputStream in, List<byte[]> segments) throws IOException {
    for (byte[] segment : segments) {
      assertThat(header(in))
          .isEqualTo(
              SegmentHeader.newBuilder()
                  .setStoredLength(segment.length)
                  .setRawLength(segment.length + 1)
                  .setRecords(3)
                  .setDigest(-4)
                  .build());
      assertThat(in.readNBytes(segment.length)).isEqualTo(segment);
    }
  }

  private static void awaitClose(Socket socket) throws IOException {
    try {
      socket.getInputStream().readAllBytes();
    } catch (SocketException reset) {
      // The server closed with input unread.
    }
  }

  private InetSocketAddress address() {
    return LOOPBACK.bindAddress(server.port());
  }

  private Socket connect() throws IOException {
    Socket socket = new Socket();
    socket.connect(address());
    socket.setSoTimeout(60_000);
    return socket;
  }

  private static void send(Socket socket, FetchRequest.Builder request) throws IOException {
    socket.getOutputStream().write(frame(request));
  }

  private static byte[] frame(FetchRequest.Builder request) {
    byte[] bytes = request.build().toByteArray();
    return ByteBuffer.allocate(4 + bytes.length).putInt(bytes.length).put(bytes).array();
  }

  private static DataInputStream input(Socket socket) throws IOException {
    return new DataInputStream(socket.getInputStream());
  }

  private static SegmentHeader header(DataInputStream in) throws IOException {
    return SegmentHeader.parseFrom(in.readNBytes(in.readInt()));
  }
}
