;; The SIMD loops of the hash and the snapshot. kernels.ts holds them assembled, and kernels.test.ts
;; keeps the two alike.
(module
  (memory (export "memory") 1)

  ;; Copies 16 bytes for each entry of a table. An entry is two addresses: the source and the target.
  (func (export "move") (param $entry i32) (param $entriesEnd i32)
    (loop $eachEntry
      (v128.store (i32.load offset=4 (local.get $entry)) (v128.load (i32.load (local.get $entry))))
      (local.set $entry (i32.add (local.get $entry) (i32.const 8)))
      (br_if $eachEntry (i32.lt_u (local.get $entry) (local.get $entriesEnd)))))

  ;; The canonical fold, four floats or two doubles at a time. Copies of entities lie from $start to
  ;; $end, $stride bytes apart. A table from $window to $windowsEnd says where their floats are. Each
  ;; entry is 20 bytes: an offset within the entity, and a mask of the floats among the 16 bytes there.
  (func (export "foldFloats")
    (param $start i32) (param $end i32) (param $stride i32) (param $window i32) (param $windowsEnd i32)
    (local $at i32) (local $lanes v128) (local $value v128)
    (loop $eachWindow
      (local.set $at (i32.add (local.get $start) (i32.load (local.get $window))))
      (local.set $lanes (v128.load offset=4 (local.get $window)))
      (loop $eachEntity
        (local.set $value (v128.load (local.get $at)))
        ;; What is not at least the smallest normal becomes 0, or else the one NaN if it was a NaN.
        (v128.store (local.get $at)
          (v128.bitselect
            (v128.and (f32x4.ne (local.get $value) (local.get $value)) (v128.const f32x4 nan nan nan nan))
            (local.get $value)
            (v128.andnot (local.get $lanes)
              (f32x4.ge (f32x4.abs (local.get $value)) (v128.const f32x4 0x1p-126 0x1p-126 0x1p-126 0x1p-126)))))
        (local.set $at (i32.add (local.get $at) (local.get $stride)))
        (br_if $eachEntity (i32.lt_u (local.get $at) (local.get $end))))
      (local.set $window (i32.add (local.get $window) (i32.const 20)))
      (br_if $eachWindow (i32.lt_u (local.get $window) (local.get $windowsEnd)))))

  (func (export "foldDoubles")
    (param $start i32) (param $end i32) (param $stride i32) (param $window i32) (param $windowsEnd i32)
    (local $at i32) (local $lanes v128) (local $value v128)
    (loop $eachWindow
      (local.set $at (i32.add (local.get $start) (i32.load (local.get $window))))
      (local.set $lanes (v128.load offset=4 (local.get $window)))
      (loop $eachEntity
        (local.set $value (v128.load (local.get $at)))
        (v128.store (local.get $at)
          (v128.bitselect
            (v128.and (f64x2.ne (local.get $value) (local.get $value)) (v128.const f64x2 nan nan))
            (local.get $value)
            (v128.andnot (local.get $lanes)
              (f64x2.ge (f64x2.abs (local.get $value)) (v128.const f64x2 0x1p-1022 0x1p-1022)))))
        (local.set $at (i32.add (local.get $at) (local.get $stride)))
        (br_if $eachEntity (i32.lt_u (local.get $at) (local.get $end))))
      (local.set $window (i32.add (local.get $window) (i32.const 20)))
      (br_if $eachWindow (i32.lt_u (local.get $window) (local.get $windowsEnd))))))
