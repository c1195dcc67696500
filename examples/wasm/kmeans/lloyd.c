// Lloyd's step: give each row to its nearest centroid, then move each centroid
// to the mean of its rows.
#include <stdlib.h>
#include <string.h>

#include "kmeans.h"

void copy(guagua_f64s to, guagua_f64s from) { memcpy(to.data, from.data, to.length * sizeof(double)); }

assignment assign(guagua_f64s rows, guagua_f64s centroids) {
  static assignment room;
  size_t n = row_count(rows);
  if (n > room.cluster.length) {
    free(room.cluster.data);
    free(room.distance.data);
    room = (assignment){guagua_new_i32s(n), guagua_new_f64s(n)};
  }
  assignment a = {{room.cluster.data, n}, {room.distance.data, n}};
  guagua_vec_nearest(a.cluster, a.distance, rows, centroids, guagua_job->table.columns);
  return a;
}

tally new_tally(size_t k) {
  uint64_t columns = guagua_job->table.columns;
  return (tally){
      .sums = guagua_new_f64s(k * columns), .counts = guagua_new_f64s(k), .outlier = guagua_new_f64s(columns)};
}

void clear_tally(tally *t) {
  memset(t->sums.data, 0, t->sums.length * sizeof(double));
  memset(t->counts.data, 0, t->counts.length * sizeof(double));
  memset(t->outlier.data, 0, t->outlier.length * sizeof(double));
  t->inertia = t->outlier_distance = 0;
}

static void offer_outlier(tally *t, guagua_f64s row, double distance) {
  if (distance <= t->outlier_distance) return;
  t->outlier_distance = distance;
  copy(t->outlier, row);
}

void add_rows(tally *t, guagua_f64s rows, guagua_f64s centroids) {
  assignment a = assign(rows, centroids);
  t->inertia += guagua_vec_sum(a.distance);
  for (size_t i = 0; i < a.cluster.length; i++) {
    guagua_f64s row = row_at(rows, i), sum = row_at(t->sums, a.cluster.data[i]);
    for (size_t j = 0; j < row.length; j++) sum.data[j] += row.data[j];
    t->counts.data[a.cluster.data[i]]++;
    offer_outlier(t, row, a.distance.data[i]);
  }
}

void add_tally(tally *t, const tally *other) {
  guagua_vec_add(t->sums, other->sums);
  guagua_vec_add(t->counts, other->counts);
  t->inertia += other->inertia;
  offer_outlier(t, other->outlier, other->outlier_distance);
}

// The first centroid that has no rows jumps to the outlier, which is sure to
// lower the inertia. Any others wait for a later step.
bool move_centroids(guagua_f64s centroids, const tally *t) {
  bool moved = false, outlier_free = t->outlier_distance > 0;
  for (size_t c = 0; c < t->counts.length; c++) {
    guagua_f64s centroid = row_at(centroids, c), sum = row_at(t->sums, c);
    if (t->counts.data[c] > 0) {
      for (size_t j = 0; j < centroid.length; j++) {
        double mean = sum.data[j] / t->counts.data[c];
        moved |= mean != centroid.data[j];
        centroid.data[j] = mean;
      }
    } else if (outlier_free) {
      copy(centroid, t->outlier);
      moved = true;
      outlier_free = false;
    }
  }
  return moved;
}
