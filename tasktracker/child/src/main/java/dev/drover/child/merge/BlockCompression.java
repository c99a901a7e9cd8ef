package dev.drover.child.merge;

import dev.drover.child.record.ByteSink;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Compresses blocks with the job's map output codec, if it asks for one. */
public final class BlockCompression {
  private static final int MIN_BYTES = 256;

  private final @Nullable CompressionCodec codec;

  public BlockCompression(JobConf conf) {
    codec =
        conf.getCompressMapOutput()
            ? ReflectionUtils.newInstance(
                conf.getMapOutputCompressorClass(DefaultCodec.class), conf)
            : null;
  }

  /** Returns whether the target now holds a smaller form of the bytes. */
  boolean compress(byte[] bytes, int offset, int length, ByteSink target) throws IOException {
    if (codec == null || length < MIN_BYTES) {
      return false;
    }
    target.clear();
    try (OutputStream out = codec.createOutputStream(target)) {
      out.write(bytes, offset, length);
    }
    return target.size() < length;
  }

  void decompress(byte[] stored, int storedLength, byte[] target, int rawLength)
      throws IOException {
    if (codec == null) {
      throw new DamagedRunException("a block is compressed, but the job has no map output codec");
    }
    try (InputStream in =
        codec.createInputStream(new ByteArrayInputStream(stored, 0, storedLength))) {
      Block.readFully(in, target, rawLength);
    }
  }
}
