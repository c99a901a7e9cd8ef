package dev.drover.child.record;

import java.io.IOException;

/** Appends pairs of objects to a sink in the {@link RecordLayout}. */
public final class RecordEncoder {
  private final ByteSink sink;
  private final Encoding.Encoder keys;
  private final Encoding.Encoder values;

  public RecordEncoder(RecordTypes types, ByteSink sink) throws IOException {
    this.sink = sink;
    this.keys = types.key().newEncoder(sink);
    this.values = types.value().newEncoder(sink);
  }

  /** Returns the length of key and value. If it throws, the caller truncates the sink. */
  public int append(Object key, Object value) throws IOException {
    int record = sink.claim(RecordLayout.SHORT_HEADER);
    int keyOffset = record + RecordLayout.SHORT_HEADER;
    keys.write(key);
    int keyLength = sink.size() - keyOffset;
    values.write(value);
    int length = sink.size() - keyOffset;
    if (RecordLayout.headerLength(keyLength, length - keyLength) == RecordLayout.LONG_HEADER) {
      sink.claim(RecordLayout.LONG_HEADER - RecordLayout.SHORT_HEADER);
      byte[] bytes = sink.bytes();
      System.arraycopy(bytes, keyOffset, bytes, record + RecordLayout.LONG_HEADER, length);
    }
    RecordLayout.putHeader(sink.bytes(), record, keyLength, length - keyLength);
    return length;
  }
}
