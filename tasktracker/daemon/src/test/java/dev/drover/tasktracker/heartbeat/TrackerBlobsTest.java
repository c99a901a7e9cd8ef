package dev.drover.tasktracker.heartbeat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.drover.protocol.message.BlobChunk;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.WorkerServiceGrpc;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrackerBlobsTest {
  private static final BlobRef ABC =
      BlobRef.newBuilder()
          .setSha256("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
          .build();

  private record Reply(String text, Status end) {}

  @TempDir Path folder;
  private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
  private Server server;
  private ManagedChannel channel;

  @BeforeEach
  void start() throws IOException {
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(new ScriptedTracker())
            .build()
            .start();
    channel =
        NettyChannelBuilder.forAddress(server.getListenSockets().get(0)).usePlaintext().build();
  }

  @AfterEach
  void stop() {
    channel.shutdownNow();
    server.shutdownNow();
  }

  @Test
  void startsAgainWhenTheJobTrackerGoesAwayMidway() throws Exception {
    replies.addAll(List.of(new Reply("ab", Status.UNAVAILABLE), new Reply("abc", Status.OK)));
    new TrackerBlobs(channel).fetch(ABC, folder.resolve("blob"));
    assertThat(folder.resolve("blob")).hasContent("abc");
  }

  @Test
  void refusesOtherContentAndDoesNotWaitForWhatIsMissing() {
    replies.addAll(List.of(new Reply("abd", Status.OK), new Reply("", Status.NOT_FOUND)));
    TrackerBlobs blobs = new TrackerBlobs(channel);
    assertThatThrownBy(() -> blobs.fetch(ABC, folder.resolve("a"))).hasMessageContaining("damaged");
    assertThatThrownBy(() -> blobs.fetch(ABC, folder.resolve("b")))
        .hasMessageContaining("NOT_FOUND");
  }

  private final class ScriptedTracker extends WorkerServiceGrpc.WorkerServiceImplBase {
    @Override
    public void getBlob(BlobRef blob, StreamObserver<BlobChunk> chunks) {
      Reply reply = replies.remove();
      chunks.onNext(BlobChunk.newBuilder().setData(ByteString.copyFromUtf8(reply.text())).build());
      if (reply.end().isOk()) {
        chunks.onCompleted();
      } else {
        chunks.onError(reply.end().asException());
      }
    }
  }
}
