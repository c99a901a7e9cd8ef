package dev.drover.child.merge;

import dev.drover.child.record.ScratchException;
import dev.drover.protocol.shuffle.Segment;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.UnaryOperator;

/**
 * Sorted records, stored as blocks.
 *
 * @param blame turns a fault in reading them into the exception that names who is responsible
 */
public record Run(Segment segment, Source source, UnaryOperator<IOException> blame) {
  /** Opens a stream at the run's first block. */
  public interface Source {
    InputStream open() throws IOException;
  }

  public static Run inMemory(byte[] bytes, Segment segment) {
    return new Run(segment, () -> new ByteArrayInputStream(bytes), UnaryOperator.identity());
  }

  public static Run inScratchFile(Path file, Segment segment) {
    return inFile(file, segment, fault -> new ScratchException(file, fault));
  }

  public static Run inFile(Path file, Segment segment, UnaryOperator<IOException> blame) {
    return new Run(segment, () -> openAt(file, segment.offset()), blame);
  }

  private static InputStream openAt(Path file, long offset) throws IOException {
    InputStream in = new FileInputStream(file.toFile());
    try {
      in.skipNBytes(offset);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
