package dev.drover.client.submission;

import com.google.common.hash.Hashing;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.drover.client.connection.ClusterException;
import dev.drover.client.connection.Tracker;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.ClientServiceGrpc;
import dev.drover.protocol.message.PutBlobRequest;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The contents that one job's spec refers to. Each is sent only if the JobTracker lacks it. */
final class Blobs {
  private static final int CHUNK_BYTES = 1 << 20;

  /** Covers the JobTracker's writing of a large blob to disk, after its last chunk. */
  private static final int FINISH_MINUTES = 5;

  private final Map<String, ByteSource> sources = new HashMap<>();
  private final List<ByteString> inline = new ArrayList<>();

  private long roomForFiles;

  /**
   * @param trackerIsNew if so it lacks the job's files too, and the first small ones go with the
   *     spec
   */
  Blobs(boolean trackerIsNew) {
    roomForFiles = trackerIsNew ? CHUNK_BYTES : 0;
  }

  BlobRef add(Path file) throws IOException {
    ByteSource content = MoreFiles.asByteSource(file);
    if (content.size() >= roomForFiles) {
      return add(content);
    }
    roomForFiles -= content.size();
    return addNew(content);
  }

  /** For content that the JobTracker is unlikely to have: if small, it goes with the spec. */
  BlobRef addNew(ByteSource content) throws IOException {
    if (content.size() <= CHUNK_BYTES) {
      inline.add(UnsafeByteOperations.unsafeWrap(content.read()));
    }
    return add(content);
  }

  List<ByteString> inline() {
    return inline;
  }

  void upload(Tracker tracker, BlobRef blob) throws IOException {
    ByteSource source = Objects.requireNonNull(sources.get(blob.getSha256()));
    long stallMillis = tracker.callTimeout().toMillis();
    BlobRef stored = tracker.onChannel(channel -> send(channel, source, stallMillis));
    if (!stored.getSha256().equals(blob.getSha256())) {
      throw new ClusterException(
          "A file of the job changed during its upload: " + source + ". Submit the job again.");
    }
  }

  private BlobRef add(ByteSource source) throws IOException {
    String digest = source.hash(Hashing.sha256()).toString();
    sources.put(digest, source);
    return BlobRef.newBuilder().setSha256(digest).setSize(source.size()).build();
  }

  private static BlobRef send(ManagedChannel channel, ByteSource source, long stallMillis)
      throws IOException {
    BlockingClientCall<PutBlobRequest, BlobRef> call =
        ClientServiceGrpc.newBlockingV2Stub(channel).putBlob();
    try (InputStream in = source.openStream()) {
      boolean open = true;
      while (open) {
        byte[] chunk = in.readNBytes(CHUNK_BYTES);
        ByteString data = UnsafeByteOperations.unsafeWrap(chunk);
        open =
            chunk.length > 0
                && call.write(
                    PutBlobRequest.newBuilder().setData(data).build(),
                    stallMillis,
                    TimeUnit.MILLISECONDS);
      }
      call.halfClose();
      return Objects.requireNonNull(call.read(FINISH_MINUTES, TimeUnit.MINUTES));
    } catch (StatusException e) {
      throw e.getStatus().asRuntimeException();
    } catch (TimeoutException e) {
      throw Status.DEADLINE_EXCEEDED.withCause(e).asRuntimeException();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withCause(e).asRuntimeException();
    } finally {
      call.cancel("The upload is over", null);
    }
  }
}
