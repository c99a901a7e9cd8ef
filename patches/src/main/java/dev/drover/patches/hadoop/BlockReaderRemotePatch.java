package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gives {@link DfsInputStreamPatch} bytes of the packet that has last arrived. */
@Patch("org.apache.hadoop.hdfs.client.impl.BlockReaderRemote")
abstract class BlockReaderRemotePatch {
  @Patch.Existing @Nullable ByteBuffer curDataSlice;

  /** Copies nothing unless all are there. The caller holds the lock of this reader's one stream. */
  public final boolean takeFromPacket(byte[] bytes, int offset, int length) {
    ByteBuffer packet = curDataSlice;
    if (packet == null || packet.remaining() < length) {
      return false;
    }
    packet.get(bytes, offset, length);
    return true;
  }
}
