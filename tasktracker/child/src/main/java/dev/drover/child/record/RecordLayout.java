package dev.drover.child.record;

/**
 * How a record is laid out, alike in memory and in files so that it moves in one copy: a header,
 * the key, the value. The header is the two lengths as single bytes or, if either is 255 or more,
 * the byte 255 and the two lengths as four bytes each.
 */
public final class RecordLayout {
  public static final int SHORT_HEADER = 2;
  public static final int LONG_HEADER = 9;
  private static final int LONG_MARK = 0xFF;

  private RecordLayout() {}

  public static int headerLength(int keyLength, int valueLength) {
    return keyLength < LONG_MARK && valueLength < LONG_MARK ? SHORT_HEADER : LONG_HEADER;
  }

  /** Returns the offset of the key. */
  public static int putHeader(byte[] bytes, int record, int keyLength, int valueLength) {
    if (headerLength(keyLength, valueLength) == SHORT_HEADER) {
      bytes[record] = (byte) keyLength;
      bytes[record + 1] = (byte) valueLength;
      return record + SHORT_HEADER;
    }
    bytes[record] = (byte) LONG_MARK;
    Bytes.putInt(bytes, record + 1, keyLength);
    Bytes.putInt(bytes, record + 1 + Integer.BYTES, valueLength);
    return record + LONG_HEADER;
  }

  public static int keyOffset(byte[] bytes, int record) {
    return record + (isLong(bytes, record) ? LONG_HEADER : SHORT_HEADER);
  }

  public static int keyLength(byte[] bytes, int record) {
    return isLong(bytes, record) ? Bytes.getInt(bytes, record + 1) : bytes[record] & 0xFF;
  }

  public static int valueLength(byte[] bytes, int record) {
    return isLong(bytes, record)
        ? Bytes.getInt(bytes, record + 1 + Integer.BYTES)
        : bytes[record + 1] & 0xFF;
  }

  private static boolean isLong(byte[] bytes, int record) {
    return bytes[record] == (byte) LONG_MARK;
  }
}
