package dev.drover.jobtracker.service;

import dev.drover.jobtracker.store.BlobStore;
import dev.drover.protocol.UserException;
import dev.drover.protocol.message.BlobRef;
import dev.drover.protocol.message.PutBlobRequest;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One upload. gRPC calls it from one thread at a time. */
final class BlobReceiver implements StreamObserver<PutBlobRequest> {
  private static final Logger LOG = LoggerFactory.getLogger(BlobReceiver.class);

  private final BlobStore blobs;
  private final StreamObserver<BlobRef> call;
  private BlobStore.@Nullable Upload upload;
  private boolean refused;

  BlobReceiver(BlobStore blobs, StreamObserver<BlobRef> call) {
    this.blobs = blobs;
    this.call = call;
  }

  @Override
  public void onNext(PutBlobRequest chunk) {
    try {
      if (!refused) {
        upload().write(chunk.getData());
      }
    } catch (IOException | UserException e) {
      refused = true;
      discard();
      Calls.fail(call, e);
    }
  }

  @Override
  public void onCompleted() {
    if (!refused) {
      Calls.answer(call, () -> upload().finish());
      discard();
    }
  }

  @Override
  public void onError(Throwable cancelled) {
    discard();
  }

  private BlobStore.Upload upload() throws IOException {
    if (upload == null) {
      upload = blobs.upload();
    }
    return upload;
  }

  private void discard() {
    try {
      if (upload != null) {
        upload.close();
      }
    } catch (IOException e) {
      LOG.warn("Cannot remove an unfinished upload", e);
    }
  }
}
