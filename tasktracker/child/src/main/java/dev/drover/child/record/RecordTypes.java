package dev.drover.child.record;

import java.io.IOException;
import org.apache.hadoop.io.RawComparator;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.mapred.JobConf;

/** How a job's map output is serialized. */
public record RecordTypes(Encoding key, Encoding value) {
  public static RecordTypes of(JobConf conf) throws IOException {
    SerializationFactory factory = new SerializationFactory(conf);
    return new RecordTypes(
        new Encoding("key", conf.getMapOutputKeyClass(), factory),
        new Encoding("value", conf.getMapOutputValueClass(), factory));
  }

  public KeyOrder orderedBy(RawComparator<?> comparator) {
    return new KeyOrder(key.writableType(), comparator);
  }
}
