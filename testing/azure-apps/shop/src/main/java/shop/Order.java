package shop;

import com.google.gson.annotations.SerializedName;
import lombok.Data;

@Data
public class Order {
    private String id;
    private String customer;
    private String note;

    @SerializedName("total_cents")
    private long totalCents;
}
