package dev.drover.jobtracker.service;

import com.google.protobuf.UnsafeByteOperations;
import dev.drover.protocol.message.BlobChunk;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Streams a file as fast as its reader takes it, holding no thread or open file in between. */
final class BlobSender {
  private static final int CHUNK_BYTES = 256 << 10;

  private final Path file;
  private final ServerCallStreamObserver<BlobChunk> call;
  private long position;
  private boolean done;

  private BlobSender(Path file, ServerCallStreamObserver<BlobChunk> call) {
    this.file = file;
    this.call = call;
  }

  static void send(Path file, ServerCallStreamObserver<BlobChunk> call) {
    BlobSender sender = new BlobSender(file, call);
    call.setOnCancelHandler(() -> sender.done = true);
    call.setOnReadyHandler(sender::sendWhileReady);
    sender.sendWhileReady();
  }

  private void sendWhileReady() {
    if (done) {
      return;
    }
    try (InputStream in = Channels.newInputStream(FileChannel.open(file).position(position))) {
      while (!done && call.isReady()) {
        byte[] chunk = in.readNBytes(CHUNK_BYTES);
        position += chunk.length;
        call.onNext(BlobChunk.newBuilder().setData(UnsafeByteOperations.unsafeWrap(chunk)).build());
        if (chunk.length < CHUNK_BYTES) {
          done = true;
          call.onCompleted();
        }
      }
    } catch (NoSuchFileException e) {
      done = true;
      call.onError(
          Status.NOT_FOUND
              .withDescription("The JobTracker no longer has " + file + ".")
              .asRuntimeException());
    } catch (IOException e) {
      done = true;
      Calls.fail(call, e);
    }
  }
}
