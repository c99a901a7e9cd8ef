package dev.drover.tasktracker.heartbeat;

import dev.drover.protocol.message.BlobChunk;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.WorkerServiceGrpc;
import dev.drover.protocol.security.Secrets;
import dev.drover.tasktracker.localization.Localizer;
import io.grpc.Channel;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Iterator;

/** Fetches blobs from the JobTracker, and waits for it while it is away. */
public final class TrackerBlobs implements Localizer.Blobs {
  private static final long RETRY_PAUSE_MILLIS = 200;

  private final WorkerServiceGrpc.WorkerServiceBlockingStub tracker;

  public TrackerBlobs(Channel channel) {
    tracker = WorkerServiceGrpc.newBlockingStub(channel).withWaitForReady();
  }

  @Override
  public void fetch(BlobRef blob, Path destination) throws IOException, InterruptedException {
    while (true) {
      try {
        copy(blob, destination);
        return;
      } catch (StatusRuntimeException e) {
        Status.Code code = e.getStatus().getCode();
        if (code != Status.Code.UNAVAILABLE && code != Status.Code.CANCELLED) {
          throw new IOException("the JobTracker did not send it (" + e.getMessage() + ")", e);
        }
        Thread.sleep(RETRY_PAUSE_MILLIS);
      }
    }
  }

  private void copy(BlobRef blob, Path destination) throws IOException {
    MessageDigest digest = Secrets.sha256();
    // Closing the context ends a call that was left half read.
    try (Context.CancellableContext call = Context.current().withCancellation();
        OutputStream out = new DigestOutputStream(Files.newOutputStream(destination), digest)) {
      Context outer = call.attach();
      try {
        for (Iterator<BlobChunk> chunks = tracker.getBlob(blob); chunks.hasNext(); ) {
          chunks.next().getData().writeTo(out);
        }
      } finally {
        call.detach(outer);
      }
    }
    if (!HexFormat.of().formatHex(digest.digest()).equals(blob.getSha256())) {
      throw new IOException("the JobTracker's copy is damaged; submit the job again");
    }
  }
}
