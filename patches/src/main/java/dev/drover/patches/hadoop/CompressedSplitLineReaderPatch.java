package dev.drover.patches.hadoop;

import dev.drover.patches.build.Patch;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.Text;

/** Leaves it to {@link LineReaderPatch} to decide which line is a split's last. */
@Patch("org.apache.hadoop.mapreduce.lib.input.CompressedSplitLineReader")
abstract class CompressedSplitLineReaderPatch {
  @Patch.Existing
  abstract boolean didReadAfterSplit() throws IOException;

  @Patch.Original("fillBuffer")
  native int fillFromOneSide(InputStream in, byte[] buffer, boolean inDelimiter) throws IOException;

  @Patch.Replace
  int fillBuffer(InputStream in, byte[] buffer, boolean inDelimiter) throws IOException {
    int count = fillFromOneSide(in, buffer, inDelimiter);
    if (count > 0 && didReadAfterSplit()) {
      ((LineReaderPatch) (Object) this).noteBufferPastSplit();
    }
    return count;
  }

  @Patch.Replace
  int readLine(Text line, int maxLength, int maxBytes) throws IOException {
    return ((LineReaderPatch) (Object) this).readLineOfSplit(line, maxLength, maxBytes);
  }

  @Patch.Replace
  boolean needAdditionalRecordAfterSplit() {
    return ((LineReaderPatch) (Object) this).splitMayHaveMore();
  }
}
