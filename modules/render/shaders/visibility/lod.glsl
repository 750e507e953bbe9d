/// The largest error, in an instance's own units, that cannot be seen `distance` ahead of the view.
float permitted_error(View view, float distance, float scale) {
    precise float error = view.lod_tolerance * perspective_scale(view, distance) / scale;
    return error;
}
