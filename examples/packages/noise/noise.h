// Smooth random heights. Packages link nothing of each other's, so a class that they share is all
// in its header, or has virtual functions.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>

class Noise {
 public:
  static constexpr int kMostOctaves = 8;

  Noise(int seed, int octaves) : seed_(seed), octaves_(octaves) {}

  int seed() const { return seed_; }
  int octaves() const { return octaves_; }
  std::string serialise() const { return std::to_string(seed_) + ' ' + std::to_string(octaves_); }

  // From 0 to 1. Each octave adds details of half the size.
  double sample(double x, double y) const {
    double sum = 0;
    double weights = 0;
    for (int octave = 0; octave < octaves_; ++octave) {
      const double scale = 1 << octave;
      sum += blend(x * scale, y * scale, octave) / scale;
      weights += 1 / scale;
    }
    return sum / weights;
  }

 private:
  static double ease(double t) { return t * t * (3 - 2 * t); }

  // Any coordinate will do, also one that is no number.
  static std::uint32_t wrap(double whole) {
    return std::isfinite(whole) ? static_cast<std::uint32_t>(std::llround(std::fmod(whole, 0x1p32)))
                                : 0;
  }

  double blend(double x, double y, int octave) const {
    const double left = std::floor(x);
    const double top = std::floor(y);
    const auto along = [&](double row) {
      return std::lerp(corner(left, row, octave), corner(left + 1, row, octave), ease(x - left));
    };
    return std::lerp(along(top), along(top + 1), ease(y - top));
  }

  double corner(double x, double y, int octave) const {
    auto hash = static_cast<std::uint32_t>(seed_);
    for (const std::uint32_t part : {wrap(x), wrap(y), static_cast<std::uint32_t>(octave)}) {
      hash = (hash + part + 1) * 0x9E3779B1U;
      hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
      hash ^= hash >> 13;
    }
    return hash / 0x1p32;
  }

  int seed_;
  int octaves_;
};
