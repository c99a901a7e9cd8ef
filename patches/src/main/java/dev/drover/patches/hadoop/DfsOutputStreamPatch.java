package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;

/**
 * Sends a long file in larger packets, which cost writer and DataNodes fewer system calls and
 * wake-ups. As many bytes are in flight as before, and short files keep their small buffers.
 */
@Patch("org.apache.hadoop.hdfs.DFSOutputStream")
abstract class DfsOutputStreamPatch {
  private static final int SMALL_PACKETS = 64;
  private static final int LARGE_PACKET_BYTES = 512 * 1024;
  private static final int LARGE_PACKETS_IN_FLIGHT = 8;

  @Patch.Existing int writePacketSize;

  private int fullPackets;
  private boolean enlarged;

  @Patch.Existing
  abstract DataStreamerPatch getStreamer();

  @Patch.Original("enqueueCurrentPacketFull")
  native void sendFullPacket() throws IOException;

  @Patch.Replace
  void enqueueCurrentPacketFull() throws IOException {
    if (enlarged) {
      getStreamer().waitForAckedSeqno(getStreamer().getLastQueuedSeqno() - LARGE_PACKETS_IN_FLIGHT);
    } else if (++fullPackets == SMALL_PACKETS
        && writePacketSize == HdfsClientConfigKeys.DFS_CLIENT_WRITE_PACKET_SIZE_DEFAULT
        && ((Object) this).getClass() == DFSOutputStream.class) {
      writePacketSize = LARGE_PACKET_BYTES;
      enlarged = true;
    }
    sendFullPacket();
  }
}
