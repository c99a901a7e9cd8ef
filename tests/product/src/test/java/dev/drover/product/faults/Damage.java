package dev.drover.product.faults;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a disk can do to a map output file. */
enum Damage {
  FLIP_A_DATA_BIT,
  FLIP_AN_INDEX_BIT,
  CUT_SHORT,
  DELETE;

  void applyTo(Path path) throws IOException {
    if (this == DELETE) {
      Files.delete(path);
      return;
    }
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      if (this == CUT_SHORT) {
        file.setLength(file.length() * 3 / 4);
      } else {
        flip(file, this == FLIP_AN_INDEX_BIT ? 9 : file.length() * 3 / 4);
      }
    }
  }

  private static void flip(RandomAccessFile file, long offset) throws IOException {
    file.seek(offset);
    int original = file.read();
    file.seek(offset);
    file.write(original ^ 0x10);
  }
}
