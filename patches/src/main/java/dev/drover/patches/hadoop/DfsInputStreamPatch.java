package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;
import org.apache.hadoop.hdfs.BlockReader;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.ReadStatistics;
import org.apache.hadoop.hdfs.util.IOUtilsClient;
import org.jspecify.annotations.Nullable;

/**
 * Serves a small read straight from the current packet. Hadoop prepares each read for a failing
 * DataNode, which costs ten times the copy, and formats such as SequenceFile read a field at a
 * time. The statistics learn of such bytes with the next packet, or when the block is left.
 */
@Patch("org.apache.hadoop.hdfs.DFSInputStream")
@SuppressWarnings("NullAway.Init")
abstract class DfsInputStreamPatch {
  @Patch.Existing DFSClient dfsClient;
  @Patch.Existing ReadStatistics readStatistics;
  @Patch.Existing @Nullable BlockReader blockReader;
  @Patch.Existing long pos;
  @Patch.Existing long blockEnd;

  /** The reader whose packet passed its checksums in the last full read. */
  private @Nullable BlockReaderRemotePatch soundReader;

  private int uncountedBytes;

  @Patch.Original("read")
  native int readWithRetries(byte[] bytes, int offset, int length) throws IOException;

  @Patch.Original("closeCurrentBlockReaders")
  native void closeBlockReader();

  @Patch.Original("seek")
  native void moveTo(long position) throws IOException;

  @Patch.Original("readWithStrategy")
  native int readThroughStrategy(ReaderStrategyPatch strategy) throws IOException;

  @Patch.Replace
  int read(byte[] bytes, int offset, int length) throws IOException {
    BlockReaderRemotePatch reader = soundReader;
    if (reader == null
        || bytes == null
        || offset < 0
        || length <= 0
        || length > bytes.length - offset
        || length > blockEnd - pos
        || !reader.takeFromPacket(bytes, offset, length)) {
      return readWithRetries(bytes, offset, length);
    }
    pos += length;
    uncountedBytes += length;
    return length;
  }

  @Patch.Replace
  int readWithStrategy(ReaderStrategyPatch strategy) throws IOException {
    leavePacket();
    int count = readThroughStrategy(strategy);
    soundReader = count > 0 && blockReader instanceof BlockReaderRemotePatch remote ? remote : null;
    return count;
  }

  /** A short seek may skip into a packet that then fails its checksums. */
  @Patch.Replace
  void seek(long position) throws IOException {
    leavePacket();
    moveTo(position);
  }

  @Patch.Replace
  void closeCurrentBlockReaders() {
    leavePacket();
    closeBlockReader();
  }

  @Patch.Replace
  ReadStatistics getReadStatistics() {
    leavePacket();
    return readStatistics;
  }

  private synchronized void leavePacket() {
    BlockReader reader = (BlockReader) soundReader;
    if (reader != null && uncountedBytes > 0) {
      IOUtilsClient.updateReadStatistics(readStatistics, uncountedBytes, reader);
      ((DfsClientPatch) (Object) dfsClient)
          .updateFileSystemReadStats(reader.getNetworkDistance(), uncountedBytes, 0);
    }
    uncountedBytes = 0;
    soundReader = null;
  }
}
