package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;

/** Changes nothing: it lets {@link DfsOutputStreamPatch} reach what Hadoop keeps to one package. */
@Patch("org.apache.hadoop.hdfs.DataStreamer")
abstract class DataStreamerPatch {
  @Patch.Existing
  abstract long getLastQueuedSeqno();

  @Patch.Existing
  abstract void waitForAckedSeqno(long sequenceNumber) throws IOException;
}
