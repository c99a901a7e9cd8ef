package dev.drover.product.faults;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a disk can do to a map output file. */
enum Damage {
  FLIP_A_DATA_BIT,
  FLIP_AN_INDEX_BIT,
  CUT_SHORT,
  DELETE;

  void applyTo(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path, READ, WRITE)) {
      switch (this) {
        case FLIP_A_DATA_BIT -> flip(file, file.size() * 3 / 4);
        case FLIP_AN_INDEX_BIT -> flip(file, 9);
        case CUT_SHORT -> file.truncate(file.size() * 3 / 4);
        case DELETE -> Files.delete(path);
      }
    }
  }

  private static void flip(FileChannel file, long offset) throws IOException {
    ByteBuffer one = ByteBuffer.allocate(1);
    file.read(one, offset);
    file.write(ByteBuffer.wrap(new byte[] {(byte) (one.get(0) ^ 0x10)}), offset);
  }
}
