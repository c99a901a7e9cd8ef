package dev.drover.client.submission;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import com.google.protobuf.UnsafeByteOperations;
import dev.drover.protocol.message.Split;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.split.JobSplit.SplitMetaInfo;
import org.jspecify.annotations.Nullable;

/** Turns the two files in which Hadoop's submitter leaves a job's splits into Drover's one. */
record Splits(int count, ByteSource content) {
  private static final int META_HEADER_BYTES = "META-SPL".length();

  static Splits convert(Path staging, SplitDescriber describer) throws IOException {
    Path dataFile = staging.resolve("job.split");
    Path converted = staging.resolve("splits");
    long dataEnd = Files.size(dataFile);
    try (DataInputStream meta = new DataInputStream(open(staging.resolve("job.splitmetainfo")));
        InputStream data = open(dataFile);
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(converted))) {
      meta.skipNBytes(META_HEADER_BYTES);
      WritableUtils.readVInt(meta); // The format's version, which has always been 1.
      int count = WritableUtils.readVInt(meta);
      SplitMetaInfo current = next(meta, count > 0);
      data.skipNBytes(current == null ? 0 : current.getStartOffset());
      for (int index = 0; current != null; index++) {
        SplitMetaInfo following = next(meta, index + 1 < count);
        long end = following == null ? dataEnd : following.getStartOffset();
        byte[] serialized = data.readNBytes(Math.toIntExact(end - current.getStartOffset()));
        Split.Builder split =
            Split.newBuilder()
                .setSerialized(UnsafeByteOperations.unsafeWrap(serialized))
                .setLength(current.getInputDataLength())
                .addAllHosts(List.of(current.getLocations()));
        describer.describe(index, serialized, split);
        split.build().writeDelimitedTo(out);
        current = following;
      }
      return new Splits(count, MoreFiles.asByteSource(converted));
    }
  }

  private static @Nullable SplitMetaInfo next(DataInputStream meta, boolean present)
      throws IOException {
    if (!present) {
      return null;
    }
    SplitMetaInfo info = new SplitMetaInfo();
    info.readFields(meta);
    return info;
  }

  private static InputStream open(Path file) throws IOException {
    return new BufferedInputStream(Files.newInputStream(file));
  }
}
