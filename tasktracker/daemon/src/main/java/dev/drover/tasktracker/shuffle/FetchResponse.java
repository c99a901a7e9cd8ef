package dev.drover.tasktracker.shuffle;

import dev.drover.protocol.message.FetchRequest;
import dev.drover.protocol.message.MapOutputId;
import dev.drover.protocol.message.SegmentHeader;
import dev.drover.protocol.shuffle.Segment;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultFileRegion;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one request, cut into pieces of bounded size. Small segments share a piece with
 * their headers; large ones go straight from file to socket unless they must be encrypted. No file
 * stays open between pieces. It reads the disk, so it runs off the event loop.
 */
final class FetchResponse {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final int SMALL_SEGMENT_BYTES = 32 << 10;
  private static final int REGION_BYTES = 4 << 20;

  private record Remainder(Path file, long offset, long length) {
    @Nullable Remainder after(long sent) {
      return sent == length ? null : new Remainder(file, offset + sent, length - sent);
    }
  }

  private final FetchRequest request;
  private final Iterator<MapOutputId> outputs;
  private final MapOutputFiles files;
  private final boolean zeroCopy;
  private @Nullable Remainder remainder;

  FetchResponse(FetchRequest request, MapOutputFiles files, boolean zeroCopy) {
    this.request = request;
    this.outputs = request.getOutputsList().iterator();
    this.files = files;
    this.zeroCopy = zeroCopy;
  }

  static ByteBuf frame(ByteBuf buffer, SegmentHeader header) {
    return buffer.writeInt(header.getSerializedSize()).writeBytes(header.toByteArray());
  }

  boolean hasNext() {
    return remainder != null || outputs.hasNext();
  }

  /** A buffer or a file region. */
  Object next(ByteBufAllocator allocator) throws IOException {
    Remainder rest = remainder;
    if (rest != null && zeroCopy) {
      long length = Math.min(rest.length(), REGION_BYTES);
      remainder = rest.after(length);
      return new DefaultFileRegion(rest.file().toFile(), rest.offset(), length);
    }
    ByteBuf buffer = allocator.ioBuffer();
    try {
      if (rest != null) {
        int length = (int) Math.min(rest.length(), BUFFER_BYTES);
        try (FileChannel file = FileChannel.open(rest.file())) {
          copy(file, rest.offset(), length, buffer);
        }
        remainder = rest.after(length);
      }
      while (remainder == null && outputs.hasNext() && buffer.readableBytes() < BUFFER_BYTES) {
        startSegment(outputs.next(), buffer);
      }
      return buffer.retain();
    } finally {
      buffer.release();
    }
  }

  private void startSegment(MapOutputId output, ByteBuf buffer) {
    Path path = files.find(request.getJobId(), output.getMap(), output.getAttempt());
    if (path == null) {
      frame(buffer, lost("the worker does not hold this output"));
      return;
    }
    int start = buffer.writerIndex();
    try (FileChannel file = FileChannel.open(path)) {
      Segment segment = Segment.read(file, request.getPartition());
      frame(buffer, found(segment));
      if (segment.storedLength() <= SMALL_SEGMENT_BYTES) {
        copy(file, segment.offset(), (int) segment.storedLength(), buffer);
      } else {
        remainder = new Remainder(path, segment.offset(), segment.storedLength());
      }
    } catch (IOException e) {
      remainder = null;
      frame(buffer.writerIndex(start), lost(e.toString()));
    }
  }

  private static void copy(FileChannel file, long offset, int length, ByteBuf buffer)
      throws IOException {
    for (int copied = 0; copied < length; ) {
      int read = buffer.writeBytes(file, offset + copied, length - copied);
      if (read < 0) {
        throw new EOFException("the file ends inside a segment");
      }
      copied += read;
    }
  }

  private static SegmentHeader found(Segment segment) {
    return SegmentHeader.newBuilder()
        .setStoredLength(segment.storedLength())
        .setRawLength(segment.rawLength())
        .setRecords(segment.records())
        .setDigest(segment.digest())
        .build();
  }

  private static SegmentHeader lost(String why) {
    return SegmentHeader.newBuilder()
        .setOutcome(SegmentHeader.Outcome.OUTPUT_LOST)
        .setError(why)
        .build();
  }
}
