// Writes the SequenceFiles of this folder with Hadoop itself. Run it here:
//
//   java -cp 'JARS/*' Write.java
//
// JARS holds hadoop-client-api and hadoop-client-runtime with what they depend
// on, and lz4-java. ZStandardCodec is left out, as it needs Hadoop's native library.

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.*;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.SequenceFile.Writer;
import org.apache.hadoop.io.compress.*;
import org.apache.hadoop.util.ReflectionUtils;

public class Write {
  public static void main(String[] args) throws IOException {
    List<Text> numbers = IntStream.rangeClosed(1, 40).mapToObj(n -> new Text("" + n * n)).toList();
    write("squares-none", CompressionType.NONE, DefaultCodec.class, numbers);
    for (Class<? extends CompressionCodec> codec :
        List.of(DefaultCodec.class, GzipCodec.class, BZip2Codec.class, SnappyCodec.class, Lz4Codec.class)) {
      for (CompressionType type : List.of(CompressionType.RECORD, CompressionType.BLOCK)) {
        write("squares-" + type + "-" + codec.getSimpleName().replace("Codec", ""), type, codec, numbers);
      }
    }
    // A value larger than the codec's buffer is compressed in several chunks.
    write("long", CompressionType.RECORD, Lz4Codec.class, List.of(new Text("ab".repeat(200_000)), new Text("")));

    values(new BytesWritable("1,2".getBytes()), new BytesWritable());
    values(new BooleanWritable(true), new BooleanWritable(false));
    values(new ByteWritable((byte) -128), new ByteWritable((byte) 7));
    values(new ShortWritable((short) -300), new ShortWritable((short) 7));
    values(new IntWritable(Integer.MIN_VALUE), new IntWritable(7));
    values(new LongWritable(Long.MIN_VALUE), new LongWritable(Long.MAX_VALUE));
    values(new VIntWritable(-112), new VIntWritable(-113), new VIntWritable(127), new VIntWritable(128));
    values(new VLongWritable(Long.MIN_VALUE), new VLongWritable(Long.MAX_VALUE));
    values(new FloatWritable(0.1f), new FloatWritable(-2f));
    values(new DoubleWritable(0.1), new DoubleWritable(-1e7));
    values(new MapWritable());

    for (CompressionType type : CompressionType.values()) {
      try (Writer out = open("keys-" + type, type, DefaultCodec.class, Text.class, NullWritable.class)) {
        out.append(new Text("a"), NullWritable.get());
        out.append(new Text("b"), NullWritable.get());
      }
    }
    List<Text> table = Files.readAllLines(Path.of("../../parquet/testdata/table.csv")).stream().map(Text::new).toList();
    write("table", CompressionType.BLOCK, SnappyCodec.class, table);
  }

  static void values(Writable... values) throws IOException {
    write(values[0].getClass().getSimpleName(), CompressionType.NONE, DefaultCodec.class, List.of(values));
  }

  static void write(String name, CompressionType type, Class<? extends CompressionCodec> codec, List<? extends Writable> values)
      throws IOException {
    try (Writer out = open(name, type, codec, LongWritable.class, values.get(0).getClass())) {
      for (int i = 0; i < values.size(); i++) {
        out.append(new LongWritable(i), values.get(i));
        if (i % 10 == 9) {
          out.sync();
        }
      }
    }
  }

  static Writer open(String name, CompressionType type, Class<? extends CompressionCodec> codec, Class<?> key, Class<?> value)
      throws IOException {
    Configuration conf = new Configuration();
    SequenceFile.Metadata metadata = new SequenceFile.Metadata();
    metadata.set(new Text("name"), new Text(name));
    return SequenceFile.createWriter(
        conf,
        Writer.stream(new FSDataOutputStream(new FileOutputStream(name.toLowerCase(Locale.ROOT) + ".seq"), null)),
        Writer.keyClass(key),
        Writer.valueClass(value),
        Writer.metadata(metadata),
        Writer.compression(type, ReflectionUtils.newInstance(codec, conf)));
  }
}
