// The source of abi1.wasm.bin: plugins of all five kinds, which between them use
// every import of ABI version 1. Every release must run that binary, so never
// build it again. It came from:
//
//   clang-19 --target=wasm32 -Os -mbulk-memory -nostdlib -Wl,--no-entry abi1.c -o abi1.wasm.bin

#define IMPORT(name) __attribute__((import_module("guagua"), import_name(#name))) host_##name
#define EXPORT(name) __attribute__((export_name(#name))) name
#define TEXT(s) s, sizeof(s) - 1

typedef unsigned char u8;
typedef long long i64;

int IMPORT(read)(int slot, void *to, int capacity);
void IMPORT(write)(int slot, const void *from, int length);
int IMPORT(halted)(int slot);
void IMPORT(set_halt)(int flag);
void IMPORT(fail)(const char *text, int length);
int IMPORT(next_result)(void);
int IMPORT(next_line)(void);
int IMPORT(block)(int index, double **addresses);
void IMPORT(emit)(const char *text, int length);
void IMPORT(log)(int level, const char *text, int length);
void IMPORT(metric)(const char *name, int length, double value);
i64 IMPORT(clock)(void);
i64 IMPORT(memory_used)(int of);
i64 IMPORT(random)(void);
void IMPORT(send)(int peer, const void *frame, int length);
int IMPORT(receive)(int milliseconds);
void IMPORT(vec_row_dots)(double *dst, double *rows, double *w, int n, int d);
void IMPORT(vec_accumulate)(double *dst, double *rows, double *coef, int n, int d);
void IMPORT(vec_add)(double *dst, double *src, int n);
double IMPORT(vec_sum)(double *x, int n);
void IMPORT(vec_exp)(double *dst, double *src, int n);
void IMPORT(vec_log)(double *dst, double *src, int n);
double IMPORT(vec_log_loss)(double *margins, double *labels, int n, double bias);
void IMPORT(vec_mat_mul)(float *dst, float *a, float *b, int m, int k, int n);
void IMPORT(vec_nearest)(int *index, double *distance, double *rows, double *centroids, int n, int k, int d);

enum { IN, OUT, MASTER, RESULT, WORKER };
enum { COMPUTE = 1, FINISH, BEFORE_APPLICATION, BEFORE_ITERATION, AFTER_ITERATION, AFTER_APPLICATION,
       WORKER_RESULT, SAVE, RESTORE, ENCODE, DECODE, SEND, RECEIVE, PATIENCE };
enum { LINES, CELLS, TWICE, INVERT, TAG };

static const char manifest[] =
    "\x95"
    "\x85\xa4" "name" "\xa5" "lines" "\xa7" "summary" "\xad" "A running sum"
        "\xa5" "kinds" "\x92\xa6" "worker" "\xa6" "master"
        "\xa5" "input" "\x81\xa4" "form" "\xa5" "lines" "\xaa" "iterations" "\x0a"
    "\x83\xa4" "name" "\xa5" "cells" "\xa5" "kinds" "\x92\xa6" "worker" "\xa6" "master"
        "\xa5" "input" "\x82\xa4" "form" "\xa5" "table" "\xa5" "label" "\xa6" "number"
    "\x83\xa4" "name" "\xa5" "twice" "\xa5" "kinds" "\x91\xab" "interceptor"
        "\xa7" "options" "\x91\x84\xa3" "key" "\xaa" "twice.stop" "\xa4" "type" "\xa3" "int"
        "\xa7" "default" "\xa1" "3" "\xa3" "max" "\xa3" "127"
    "\x82\xa4" "name" "\xa6" "invert" "\xa5" "kinds" "\x91\xaa" "serializer"
    "\x82\xa4" "name" "\xa3" "tag" "\xa5" "kinds" "\x91\xab" "coordinator";

static int plugin, is_master, stop, seen;
static i64 total;
static u8 *buffer;

void EXPORT(guagua_abi_1)(void) {}
void EXPORT(guagua_describe)(void) { host_write(OUT, TEXT(manifest)); }

void *EXPORT(guagua_alloc)(unsigned bytes) {
  long page = __builtin_wasm_memory_grow(0, bytes / 65536 + 1);
  return page < 0 ? 0 : (void *)(page * 65536);
}

// fetch copies a slot to buffer, after `skip` spare bytes.
static int fetch(int slot, int skip) {
  static int capacity = -1;
  int length = host_read(slot, 0, 0);
  if (length + skip > capacity) buffer = guagua_alloc(capacity = 2 * (length + skip));
  return host_read(slot, buffer + skip, length);
}

// setting returns the small integer that follows a key in the setup.
static int setting(const char *key, int size) {
  for (int length = fetch(IN, 0), at = 0; at + size < length; at++) {
    int same = 0;
    while (same < size && buffer[at + same] == (u8)key[same]) same++;
    if (same == size) return buffer[at + size];
  }
  return -1;
}

// Results are {"sum": n}, for n of 0 or more.
static i64 get(int slot) {
  int length = fetch(slot, 0);
  if (length <= 6) return length ? buffer[5] : 0;
  i64 n = 0;
  for (int i = 6; i < length; i++) n = n << 8 | buffer[i];
  return n;
}

static void put(int slot, i64 n) {
  u8 result[14] = {0x81, 0xa3, 's', 'u', 'm', 0xd3};
  for (int i = 13; i >= 6; i--, n >>= 8) result[i] = n;
  host_write(slot, result, sizeof result);
}

static void add_lines(void) {
  while (host_next_line() >= 0) {
    i64 n = 0;
    for (int i = 0, length = fetch(IN, 0); i < length; i++) {
      if (buffer[i] < '0' || buffer[i] > '9') return host_fail(TEXT("not a number"));
      n = 10 * n + buffer[i] - '0';
    }
    total += n;
  }
}

// add_cells adds up a table of two features, and 1000 times its labels.
static void add_cells(void) {
  double *at[2];
  for (int i = 0, rows; (rows = host_block(i, at)); i++)
    total += host_vec_sum(at[0], 2 * rows) + 1000 * host_vec_sum(at[1], rows);
}

int EXPORT(guagua_start)(int index, int kind) {
  plugin = index, is_master = kind == 2;
  if (plugin == LINES && !is_master) add_lines();
  if (plugin == CELLS && !is_master) add_cells();
  if (plugin == TWICE) stop = setting(TEXT("\xaa" "twice.stop"));
  return plugin == TWICE ? 2 : plugin < TWICE;
}

static int near(double a, double b) { return __builtin_fabs(a - b) < 1e-12; }
#define EXPECT(truth) if (!(truth)) host_fail(TEXT(#truth))

static void check_imports(void) {
  double rows[] = {1, 2, 3, 4, 5, 6}, w[] = {10, 1}, coef[] = {1, 0, -2}, x[3];
  host_vec_row_dots(x, rows, w, 3, 2);
  EXPECT(x[0] == 12 && x[1] == 34 && x[2] == 56);
  host_vec_accumulate(x, rows, coef, 3, 2);
  EXPECT(x[0] == 3 && x[1] == 24);
  host_vec_add(x, w, 2);
  EXPECT(x[0] == 13 && x[1] == 25 && x[2] == 56);
  host_vec_exp(x, coef, 2);
  EXPECT(near(x[0], 2.718281828459045) && x[1] == 1);
  host_vec_log(x, rows, 2);
  EXPECT(x[0] == 0 && near(x[1], 0.6931471805599453));
  x[0] = x[1] = -3;
  EXPECT(near(host_vec_log_loss(x, coef, 2, 3), 2 * 0.6931471805599453) && near(x[0], -0.5) && near(x[1], 0.5));

  float a[] = {1, 2}, b[] = {1, 2, 3, 4, 5, 6}, product[3];
  host_vec_mat_mul(product, a, b, 1, 2, 3);
  EXPECT(product[0] == 9 && product[1] == 12 && product[2] == 15);
  double centroids[] = {5, 5, 1, 1};
  int index[3];
  host_vec_nearest(index, x, rows, centroids, 3, 2, 2);
  EXPECT(index[0] == 1 && index[1] == 0 && index[2] == 0 && near(x[0], 1) && near(x[1], 5) && near(x[2], 1));

  i64 before = host_clock();
  EXPECT(host_random() != host_random());
  EXPECT(host_memory_used(0) == 65536LL * __builtin_wasm_memory_size(0));
  EXPECT(host_memory_used(1) > 1 << 20);
  EXPECT(host_clock() > before);
}

static void compute(int hook) {
  if (hook == FINISH && !is_master) host_emit(TEXT("finished"));
  if (hook != COMPUTE) return;
  i64 sum = is_master ? 0 : total + get(MASTER);
  while (is_master && host_next_result()) sum += get(WORKER);
  put(RESULT, sum);
}

// twice doubles each worker's result, and halts after twice.stop iterations.
static void twice(int hook, int argument) {
  switch (hook) {
  case BEFORE_APPLICATION: return check_imports();
  case WORKER_RESULT: return put(WORKER, 2 * get(WORKER));
  case AFTER_ITERATION:
    host_metric(TEXT("seen"), ++seen);
    return host_set_halt(host_halted(RESULT) || seen == stop);
  case AFTER_APPLICATION: return argument ? host_log(4, TEXT("ended badly")) : host_log(3, TEXT("ended well"));
  case SAVE: return host_write(OUT, &seen, sizeof seen);
  case RESTORE: host_read(IN, &seen, sizeof seen);
  }
}

static void invert(void) {
  int length = fetch(IN, 0);
  for (int i = 0; i < length; i++) buffer[i] ^= 0xff;
  host_write(OUT, buffer, length);
}

// tag puts a T before each frame on its way.
static int tag(int hook, int argument) {
  if (hook == PATIENCE) return argument > 1 ? 60000 * argument : 0;
  if (hook == SEND) {
    int length = fetch(IN, 1);
    buffer[0] = 'T';
    host_send(argument, buffer, length + 1);
    return 0;
  }
  int peer = host_receive(argument), length = peer < 0 ? 0 : fetch(IN, 0);
  if (length && buffer[0] != 'T') host_fail(TEXT("a frame has no tag"));
  if (length) host_write(OUT, buffer + 1, length - 1);
  return peer;
}

int EXPORT(guagua_call)(int hook, int iteration, int argument) {
  switch (plugin) {
  case TAG: return tag(hook, argument);
  case INVERT: invert(); break;
  case TWICE: twice(hook, argument); break;
  default: compute(hook);
  }
  return 0;
}
